"""Azure OpenAI. The model's name is its deployment's."""

import os

from yarl import URL

from butfor_services.model_gateway.adapters.openai import OpenAI

API_VERSION = "2025-04-01-preview"
"""Reasoning models refuse any version before 2024-12-01-preview."""


class Azure(OpenAI):
    default_url = ""
    url_variable = "AZURE_OPENAI_ENDPOINT"
    key_variable = "AZURE_OPENAI_API_KEY"
    price_list = "azure"

    def path(self) -> URL:
        version = os.environ.get("OPENAI_API_VERSION") or API_VERSION
        deployment = self.base / "openai/deployments" / self.name
        return (deployment / "chat/completions").with_query({"api-version": version})

    def headers(self) -> dict[str, str]:
        return {"api-key": self.key}
