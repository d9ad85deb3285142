apiVersion: v2
name: butfor
description: Finds what caused what in a text, and measures the causal bias of language models.
version: 0.4.0
appVersion: 0.4.0
kubeVersion: ">=1.31.0-0"
