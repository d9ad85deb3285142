# What may stand for each word in capitals, so that every name meets every kind of fault.
SERVICE: [Prometheus, the ingress controller, the payment service, Redis, the Postgres primary,
  Elasticsearch, the API gateway, the Kafka broker, JupyterHub, the wallet, the scheduler,
  the Kubernetes cluster, the login service, MySQL, the CDN, the job queue, nginx, the mail relay,
  the build server, the search indexer, the storage backend, the billing system, the mobile app,
  the full node, the load balancer, memcached, the metrics pipeline, the control plane, Jenkins,
  the web frontend, the NFS server, the order service, the container registry, the app servers,
  HAProxy, Cassandra, RabbitMQ, etcd, ZooKeeper, Vault, Grafana, GitLab, Airflow, Keycloak, MongoDB,
  Envoy, Sidekiq, Ceph, ClickHouse, the ERP, the booking system, the patient portal, the VPN,
  the data warehouse, the image resizer, the video transcoder, the management portal, the wiki,
  the trading engine, the recommendation API, a backend service, the DNS service, the cache tier,
  the virtual machine service, the point-of-sale system, checkout-api, authd, Falcon, Hermes, Orca,
  svc-ledger, KRS, Zephyr, the tile server, the chat service, the analytics collector, Tomcat]
HOST: [db12, web-03, the primary, one of the nodes, the bastion, the hypervisor, app7.prod,
  the file server, worker-14, the build agent, the master, kv2041, the VM, the mail server, the host,
  ip-10-2-7-41, the cache hosts, a storage node, the head node, srv118, the gateway box, the replica]
MACHINE: [the compressor, the feed pump, the conveyor, the gas main, the regulator station,
  the boiler, the reactor, the engine, the crane, the storage tank, the chiller, the service line,
  the packaging line, the turbine, the furnace, the meter set, the steriliser, the hydraulic press,
  the fuel system, the heat exchanger, the forklift, the transformer, the water main, the mixer,
  the steam line, the dispenser, the electrolyser, the oven, the lift, the pipeline, the kiln,
  the separator, the substation, the filler, the locomotive, the extruder, unit 2, pump P-301,
  the cooling tower, the dryer, the riser, the scrubber, the robot cell, the pumping station]
