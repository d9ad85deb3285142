# Model-written statements of root causes: category, then kind of fault, then ways of saying it.
# SERVICE and MACHINE stand for a name from `names`, so that one name meets every kind of fault.
# Two reports of one broad kind need not share a cause, so that counts for less.
broad: [bad release, latent bug, race, validation, unhandled error, incompatible upgrade,
  bad change, missing setting, skipped step, too fast, handling, communication, mix-up, provider,
  outdated, intrusion, installation, timeouts, dns, permissions, quota, supplier, inspection,
  valve, seal, crack, electrical, surge]
names:
  SERVICE: [Prometheus, the ingress controller, the payment service, Redis, the Postgres primary,
    Elasticsearch, the API gateway, the Kafka broker, JupyterHub, the wallet, the scheduler,
    the Kubernetes cluster, the login service, MySQL, the CDN, the job queue, nginx, the mail relay,
    the build server, the search indexer, the storage backend, the billing system, the mobile app,
    the full node, the load balancer, memcached, the metrics pipeline, the control plane, Jenkins,
    the web frontend, the NFS server, the order service, the container registry, the app servers]
  MACHINE: [the compressor, the feed pump, the conveyor, the gas main, the regulator station,
    the boiler, the reactor, the landing gear, the engine, the crane, the storage tank, the chiller,
    the service line, the packaging line, the turbine, the furnace, the meter set, the steriliser,
    the hydraulic press, the fuel system, the heat exchanger, the forklift, the transformer]
Software defect:
  bad release:
    - a new release of SERVICE introduced a bug
    - a regression in the latest deployment of SERVICE
    - a faulty code change was deployed to SERVICE
    - the refactoring of SERVICE broke existing behaviour
    - a commit that landed last week contained a code defect
    - the patch to SERVICE had an unintended side effect
  latent bug:
    - a latent bug in SERVICE was triggered by a rare sequence of events
    - a previously unknown software defect in SERVICE
    - SERVICE did not handle the edge case correctly
    - a logic error in the code of SERVICE left it in an inconsistent state
    - the function returned the wrong value when the list was empty
  race:
    - a race condition in SERVICE
    - two workers of SERVICE wrote to the same record concurrently
    - SERVICE deadlocked when two threads took the locks in a different order
    - a timing bug let the cleanup run before the write had finished
    - lock contention left the threads of SERVICE waiting on each other
  leak:
    - a memory leak in SERVICE
    - SERVICE never released the buffers that it allocated
    - SERVICE leaked connections, which were not closed after an error
    - file descriptors were leaked on every reload of SERVICE
    - memory use grew without bound because old entries were never freed
  validation:
    - SERVICE did not validate its input
    - the code failed to check for negative values
    - unsanitised user input reached SERVICE
    - a missing bounds check in SERVICE accepted a malformed request
    - the length of the field was never verified
  unhandled error:
    - an unhandled exception crashed SERVICE
    - a null reference in the error handler of SERVICE
    - SERVICE could not parse the unexpected response and threw a fatal error
    - an invalid character caused a decoding error in SERVICE
    - the error was silently swallowed, so SERVICE never reconnected
  slow query:
    - an inefficient database query from SERVICE scanned the whole table
    - a missing index made the query of SERVICE very slow
    - the optimiser chose a bad query plan
    - an algorithm in SERVICE took quadratic time
    - long-running expensive queries used all the CPU of the database
  overflow:
    - an id column of SERVICE exceeded the largest integer
    - a 32-bit counter in SERVICE overflowed
    - the sequence reached its maximum value and wrapped around
  incompatible upgrade:
    - the upgrade of SERVICE to a new version had a breaking change
    - the new version of a library was incompatible with SERVICE
    - an unpinned dependency was updated and broke SERVICE
    - the latest version of SERVICE changed its default behaviour
    - a version mismatch between the client and SERVICE
    - an operating system update broke SERVICE
  retries:
    - clients of SERVICE retried without backoff, causing a retry storm
    - an infinite loop in SERVICE sent the same request over and over
    - a cache stampede hit SERVICE when the keys expired together
  migration:
    - a schema migration locked the table of SERVICE
    - the database migration dropped a column that SERVICE still read
    - the code was deployed before its schema change
  time:
    - SERVICE mishandled the change to daylight saving time
    - a date calculation in SERVICE failed on the leap day
    - the clock of SERVICE had drifted, so timestamps were rejected
Configuration:
  bad change:
    - a bad configuration change was pushed to SERVICE
    - SERVICE was misconfigured
    - an incorrect setting was rolled out to SERVICE
    - a configuration error in the deployment of SERVICE
    - a parameter of MACHINE was set to the wrong value
    - a feature flag was enabled in production by the configuration update
  typo:
    - a typo in the configuration file of SERVICE
    - a syntax error made the config of SERVICE invalid
    - wrong indentation in the YAML of SERVICE
    - a misspelled variable name in the settings
  missing setting:
    - a required setting was missing from SERVICE
    - the environment variable was not set for SERVICE
    - the label that SERVICE relies on had been left out of the manifest
    - SERVICE was not configured to start after a reboot
  dns:
    - the DNS record of SERVICE pointed to the wrong address
    - a DNS change removed the entry for SERVICE
    - the name servers were given an empty zone file
    - a wildcard DNS entry broke name resolution
  routing:
    - a misconfigured router advertised the wrong routes
    - an incorrect BGP policy withdrew the prefixes of SERVICE
    - a network configuration change sent traffic down the wrong path
    - the route table for the subnet was wrong
  firewall:
    - a firewall rule blocked traffic to SERVICE
    - a wrong access control list dropped packets to SERVICE
    - the security group did not allow the port of SERVICE
  permissions:
    - SERVICE lacked permission to read the bucket
    - the role of SERVICE lost its access rights
    - the default permissions of SERVICE were too broad
    - the file was owned by the wrong user and was not readable
  credentials:
    - the password was rotated but SERVICE still used the old one
    - the new credentials were never deployed to SERVICE
    - SERVICE was given the wrong API key
  timeouts:
    - the timeout of SERVICE was set too short
    - the health check of SERVICE was too strict and restarted it while it was starting
    - the alarm threshold of MACHINE was set too high
  logging:
    - debug logging was left enabled on SERVICE
    - log rotation had been disabled on SERVICE
    - verbose tracing was turned on and never turned off
Capacity:
  disk:
    - the disk of SERVICE filled up
    - SERVICE ran out of disk space
    - no space was left on the volume of SERVICE
    - the root filesystem was full of logs
    - the storage allocated to SERVICE was too small
  memory:
    - SERVICE ran out of memory
    - SERVICE was OOMKilled
    - the memory limit of SERVICE was too low
    - SERVICE needed more RAM than it had been given
    - the heap of SERVICE was exhausted
  no limits:
    - no resource limits were set on the users of SERVICE
    - one tenant could use all the CPU and memory of the node
    - the nodes of SERVICE were heavily overcommitted
  surge:
    - a sudden spike in traffic overloaded SERVICE
    - a surge of requests exceeded the capacity of SERVICE
    - too many users started at the same time
    - organic growth in load outgrew SERVICE
    - SERVICE was under much heavier load than usual
    - demand was far higher than the staff and MACHINE could handle
  quota:
    - SERVICE hit a hard quota
    - SERVICE reached the rate limit of the API and was throttled
    - the account exceeded its limit on the number of addresses
    - SERVICE reached its maximum threshold
  connections:
    - the connection pool of SERVICE was exhausted
    - SERVICE ran out of available ports
    - all the worker threads of SERVICE were busy
  stock out:
    - the cloud zone had no instances available for SERVICE
    - the provider ran out of capacity for that machine type
    - insufficient resources in the region to allocate new nodes
  bandwidth:
    - the network link of SERVICE was saturated
    - congestion on the uplink caused packet loss
    - there was not enough bandwidth for the traffic
Equipment failure:
  disk failure:
    - a hard disk in the server of SERVICE failed
    - the RAID controller of SERVICE broke
    - the drives were faulty and returned read errors
  server failure:
    - the host of SERVICE crashed with a hardware fault
    - a faulty memory module brought down the server
    - the motherboard of the machine died
  network device:
    - a network switch in front of SERVICE failed
    - a line card in the router developed a hardware fault
    - a faulty optic made the link flap and drop packets
  power:
    - the data centre lost power
    - the backup generator failed to start
    - a breaker tripped and cut the power to MACHINE
    - the UPS failed during the transfer of load
  cooling:
    - the cooling system failed and the room overheated
    - the air conditioning stopped and the temperature rose
    - MACHINE overheated when its fan stopped
  corrosion:
    - corrosion had eaten through the wall of MACHINE
    - MACHINE was badly rusted and pitted
    - a pinhole leak from internal corrosion in MACHINE
  crack:
    - a fatigue crack grew in MACHINE
    - a defective weld on MACHINE fractured
    - a manufacturing flaw made the shaft of MACHINE break
  seal:
    - a gasket on MACHINE failed and leaked
    - the O-ring seal of MACHINE had deteriorated
    - a fitting on MACHINE came loose
  valve:
    - the relief valve of MACHINE malfunctioned
    - a valve on MACHINE stuck open
    - debris stopped the regulator of MACHINE from closing
  wear:
    - a bearing in MACHINE was worn and seized
    - the belt of MACHINE wore out and snapped
    - the brakes of MACHINE were worn
  sensor:
    - a faulty sensor on MACHINE gave a false reading
    - the thermostat of MACHINE failed
    - the level switch of MACHINE did not work
  electrical:
    - a short circuit in the wiring of MACHINE
    - damaged insulation caused arcing in MACHINE
    - a loose electrical connection in MACHINE
  blockage:
    - the filter of MACHINE was clogged
    - contamination blocked the line to MACHINE
    - water had got into the fuel of MACHINE
Maintenance:
  certificate:
    - the TLS certificate of SERVICE expired
    - nobody renewed the certificate for SERVICE
    - automatic renewal of the SSL certs had stopped working
    - the signing certificates were past their expiry date
  lapsed:
    - the licence for SERVICE lapsed
    - the domain registration was not renewed
    - the access token of SERVICE expired
  inspection:
    - the inspection of MACHINE was overdue
    - scheduled maintenance of MACHINE was postponed
    - MACHINE had not been serviced or lubricated for a year
    - the calibration of MACHINE was out of date
    - the filter of MACHINE was not replaced on schedule
  outdated:
    - SERVICE was running an old, unsupported version
    - SERVICE had not been patched or upgraded for years
    - we had neglected the ageing servers of SERVICE
Human action:
  wrong target:
    - an engineer ran the command against production instead of the test environment
    - the operator was in the wrong context and applied the change to the live SERVICE
    - a script meant for staging was run on SERVICE by mistake
    - the technician worked on the wrong unit of MACHINE
    - he was not aware of which workspace he was in when he ran destroy
  deletion:
    - an engineer accidentally deleted the data of SERVICE
    - someone removed a directory that SERVICE still needed
    - SERVICE was inadvertently decommissioned while still in use
  skipped step:
    - a step in the procedure for SERVICE was missed
    - the engineer forgot to restart SERVICE after the change
    - the crew did not follow the checklist for MACHINE
    - the final part of the manual change was never completed
  too fast:
    - the operator restarted too many nodes of SERVICE at once
    - all the servers of SERVICE were taken out of service at the same time
    - human error during a manual operation on SERVICE
  left wrong:
    - a worker left the valve of MACHINE open
    - the operator switched off MACHINE by mistake
    - the door of MACHINE was left ajar
  installation:
    - the mechanic installed the part of MACHINE incorrectly
    - the bolts of MACHINE were not tightened
    - the wrong part was fitted to MACHINE
  handling:
    - the pilot failed to maintain control
    - the driver misjudged the speed and distance
    - the operator of MACHINE was tired and distracted
  communication:
    - the change was not mentioned at the shift handover
    - a misunderstanding between the two teams
    - staff had not been trained to use MACHINE
  mix-up:
    - the nurse picked the wrong item because the labels looked alike
    - the clerk entered the wrong number
    - the weight was recorded in pounds instead of kilograms
  exposed secret:
    - a developer pushed the secrets of SERVICE to a public repository
    - the password was pasted into a public channel by accident
Third party:
  provider:
    - an outage at our cloud provider took down SERVICE
    - the upstream vendor that SERVICE depends on was unavailable
    - a third-party service had an incident
    - the internet service provider had a fault in its network
    - an availability zone of the hosting provider went down
  digging:
    - a contractor struck MACHINE while excavating
    - a backhoe dug into the buried line
    - a third party damaged the pipe while boring without calling for a locate
  cable cut:
    - a fibre cut on the link to SERVICE
    - construction work severed the fibre optic cable
    - the undersea cable was cut
  vehicle:
    - a vehicle crashed into MACHINE
    - a car left the road and hit MACHINE
    - a truck backed into MACHINE
  supplier:
    - the supplier delivered the wrong material
    - a supplier changed the ingredient without telling us
  nearby fire:
    - a fire in the neighbouring building spread to MACHINE
    - a house fire melted MACHINE
Attack or abuse:
  flood:
    - a distributed denial of service attack on SERVICE
    - an attacker flooded SERVICE with traffic
    - a malicious actor sent huge numbers of requests to exhaust SERVICE
  bot:
    - an aggressive bot was scraping SERVICE
    - a crawler ignored the rate limits of SERVICE
    - spammers abused SERVICE with automated accounts
  phishing:
    - an employee fell for a phishing email
    - someone impersonating a manager sent a malicious link
    - a user opened an attachment with malware
  intrusion:
    - an attacker gained access to SERVICE with stolen credentials
    - an account on SERVICE was compromised
    - a vulnerability in SERVICE was exploited
  vandalism:
    - vandals deliberately damaged MACHINE
    - thieves stole the copper from MACHINE
    - a person intentionally tampered with MACHINE
Weather and nature:
  lightning:
    - lightning struck MACHINE
    - a lightning strike caused a surge at the data centre
  water:
    - heavy rain flooded MACHINE
    - the river washed out the ground under MACHINE
  wind:
    - high winds in the storm damaged MACHINE
    - a tree was blown onto MACHINE
    - a sudden gust of wind
  cold:
    - MACHINE froze in the extreme cold
    - ice and snow built up on MACHINE
  ground:
    - a landslide moved MACHINE
    - the ground settled under MACHINE
    - an earthquake shook the site
  animal:
    - a bird flew into MACHINE
    - rodents chewed through the cable of MACHINE
