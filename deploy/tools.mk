# Programs that tests/deploy runs. The Makefile includes this file.
.PHONY: deploy-tools dashboards

deploy-tools: .tools/deploy/.installed .tools/prometheus/.installed

dashboards: .venv/.dev
	$(BIN)/python -m deploy.dashboards

.tools/deploy/.installed:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(@D) -c conda-forge \
		kubernetes-server kubernetes-client kubernetes-helm etcd docker-compose
	touch $@

# conda-forge's build has no promtool. Debian's is only unpacked, as installing it starts a server.
.tools/prometheus/.installed:
	mkdir -p $(@D)
	cd $(@D) && apt-get download -qq prometheus
	cd $(@D) && dpkg-deb --extract prometheus_*.deb . && rm prometheus_*.deb
	touch $@
