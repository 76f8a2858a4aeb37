# Calls that fail: the lookup, the connection, the handshake, the answer.
version: 1
signatures:
  - id: dns-lookup-unanswered
    pattern: 'lookup (?P<host>[\w.-]+)(?: on (?P<resolver>\S+?))?: (?:[^"]*?)(?:i/o timeout|connection refused|server misbehaving|no route to host|network is unreachable|operation not permitted|try again|temporary failure|operation was canceled)'
    cause: dns_timeout
    rank: outer
    title: the DNS lookup of {host} gets no answer
    explanation: The error is under "lookup", so it is {resolver|the resolver} that fails, and {host} itself was never tried.
    matches:
      - 'dial tcp: lookup db.shop.svc on 10.96.0.10:53: read udp 10.244.1.7:40112->10.96.0.10:53: i/o timeout'
      - 'dial tcp: lookup api.example.net on 10.43.0.10:53: server misbehaving'
      - 'dial tcp: lookup vault.example.net: i/o timeout'
    ignores: ['dial tcp: lookup db.shop.svc on 10.96.0.10:53: no such host']
  - id: dns-dial-without-address
    pattern: 'dial tcp: i/o timeout|read udp \S+:53: i/o timeout'
    cause: dns_timeout
    title: the DNS lookup of {host|its target} times out
    explanation: The dial error names no address, so the name was never resolved. A firewall in front of the target would show as "dial tcp ADDRESS:PORT".
    matches: ['A: read udp 10.0.0.4:40001->10.0.0.2:53: i/o timeout', {line: 'Get "https://api.example.net:443/version": dial tcp: i/o timeout', title: the DNS lookup of api.example.net times out}]
    ignores: ['Get "https://api.example.net:443/version": dial tcp 192.0.2.7:443: i/o timeout']
  - id: dns-temporary-failure
    pattern: '(?:(?:host name|resolve|host) ["'']?(?P<host>[a-z0-9][\w.-]*)["'']?.*?|UnknownHostException: (?P<host>[\w.-]+): |getaddrinfo for (?P<host>[\w.-]+) failed: )?(?:Temporary failure (?:in name resolution|resolving)|EAI_AGAIN|\[Errno -3\] Try again|Resolving timed out|DNS (?:resolution|query|request) timed out|no servers could be reached|Timeout while contacting DNS servers|Could not contact DNS servers|DnsNameResolverTimeoutException|lookup address information: Try again|to address: Try again|could not be resolved \(110)|SocketException \((?:11|00000001, 11)\): Resource temporarily unavailable|Could not resolve host: \S+ \(Timeout|server can.t find \S+ SERVFAIL|querySrv E(?:CONNREFUSED|REFUSED|TIMEOUT|SERVFAIL)(?: (?P<host>[\w.-]+))?'
    cause: dns_timeout
    title: the DNS lookup of {host|a name} gets no answer
    explanation: The resolver gave no answer, which is not the same as saying that the name does not exist.
    matches:
      - 'System.Net.Sockets.SocketException (11): Resource temporarily unavailable'
      - {line: 'psql: error: could not translate host name "db" to address: Temporary failure in name resolution', title: the DNS lookup of db gets no answer}
      - 'Error: getaddrinfo EAI_AGAIN registry.example.net'
      - 'curl: (28) Resolving timed out after 5000 milliseconds'
      - 'java.net.UnknownHostException: kafka: Temporary failure in name resolution'
      - {line: 'Error: querySrv ECONNREFUSED _mongodb._tcp.db.example.net', title: 'the DNS lookup of _mongodb._tcp.db.example.net gets no answer'}
    ignores: ['psql: error: could not translate host name "db" to address: Name or service not known', 'Error: connect ECONNREFUSED 10.96.4.2:27017']
  - id: dns-no-such-name
    pattern: 'lookup (?P<host>[\w.-]+)(?: on \S+)?: no such host|(?:getaddrinfo|querySrv) ENOTFOUND|UnknownHostException(?:: (?P<host>[\w.-]+))?|(?:Could not|unable to|Couldn.t|cannot) resolve (?:host|address|server)(?:name)?:? ?["'']?(?P<host>[\w.-]*)|bad address ''(?P<host>[\w.-]+)|Unknown (?:MySQL )?server host|can.t (?:find|resolve) ''?(?P<host>[\w.-]+)''?: NXDOMAIN|No resolvable bootstrap urls|UnresolvedAddressException|name resolver error: produced zero addresses|epmd error for host (?P<host>[\w.-]+): nxdomain|non-existing domain|Domain name not found|SearchDomainUnknownHostException|Failed to resolve ''(?P<host>[\w.-]+)'' (?:after|\[A)|(?P<host>[\w.-]+) could not be resolved \(3: Host not found|Can.t resolve instance hostname|getaddrinfo failed for host|Could not resolve: (?P<host>[\w.-]+)|could not resolve address ''(?P<host>[\w.-]+)''\.'
    cause: dns_not_found
    title: the name {host|that it calls} does not resolve
    matches:
      - 'ERROR: epmd error for host mq-0.mq: nxdomain'
      - 'dial tcp: lookup redis-master on 10.96.0.10:53: no such host'
      - 'cart.shop.svc could not be resolved (3: Host not found)'
      - {line: 'Error: getaddrinfo ENOTFOUND mongo.data', title: the name mongo.data does not resolve}
      - 'java.net.UnknownHostException: zookeeper'
      - "ERROR 2005 (HY000): Unknown MySQL server host 'mysql' (-2)"
      - 'org.apache.kafka.common.config.ConfigException: No resolvable bootstrap urls given in bootstrap.servers'
      - 'curl: (6) Could not resolve: api.shop:443'
      - {line: 'Error: querySrv ENOTFOUND _mongodb._tcp.db.example.net', title: 'the name _mongodb._tcp.db.example.net does not resolve'}
    ignores: ['open /etc/hosts: no such file or directory', 'Error: querySrv ETIMEOUT _mongodb._tcp.db.example.net']
  - id: dns-name-not-known
    pattern: '(?:(?:host name|resolve) ["''](?P<host>[\w.-]+)["''].*?|UnknownHostException: (?P<host>[\w.-]+): |getaddrinfo for (?P<host>[\w.-]+) failed: )?(?:Name or service not known|Name does not resolve|nodename nor servname provided|No address associated with hostname|No such host is known)'
    cause: dns_not_found
    title: the name {host|that it calls} does not resolve
    matches: ['socket.gaierror: [Errno -2] Name or service not known', 'php_network_getaddresses: getaddrinfo for mysql failed: Name does not resolve']
    ignores: ['unknown service name "api"']
  - id: nginx-host-not-found
    pattern: 'host not found in (?P<directive>upstream|resolver) "(?P<host>[^":]+)(?::(?P<port>\d+))?"'
    cause: dns_not_found
    title: nginx cannot resolve its {directive} {host}
    explanation: nginx resolves the names in its configuration once, at start, and exits if one fails.
    matches: ['nginx: [emerg] host not found in upstream "backend:8080" in /etc/nginx/conf.d/default.conf:12']
    ignores: ['upstream timed out (110: Connection timed out) while connecting to upstream']
  - id: connect-timed-out
    pattern: 'dial (?:tcp|udp)[46]? \S+:\d+: (?:connect: connection timed out|i/o timeout)|connect ETIMEDOUT|Connect(?:ion)? timed out|ConnectTimeout(?:Error|Exception)?|connect timeout|Connection to \S+ timed out|port \d+ failed: (?:timeout expired|Operation timed out)|Failed to connect to \S+(?: port |:)\d+ after \d+ ms: Timeout was reached|curl: \(28\) Failed to connect.*|Can.t connect to (?:MySQL )?server on \S+ \((?:110|115|timed out)\)|Timeout connecting to|Net::OpenTimeout|Timeout during connection attempt|\[2002\] Operation timed out|^nc: .*timed out|wget: download timed out|connect(?:\(\d?\))?(?: for \S+ port \d+)?: (?:operation )?timed out|Connection terminated due to connection timeout|Timeout connecting|UND_ERR_CONNECT_TIMEOUT|request canceled while waiting for connection|epmd error for host (?P<host>[\w.-]+): timeout|reset reason: connection timeout'
    cause: connect_timeout
    title: connections to {target|its target} time out
    explanation: The address was known and nothing answered, so packets are dropped on the way or the host is down.
    matches:
      - 'nc: db (10.96.0.5:5432): Operation timed out'
      - 'curl: (28) Failed to connect to a.example.com port 443 after 130000 ms: Couldn''t connect to server'
      - {line: 'dial tcp 10.96.0.1:443: i/o timeout', title: 'connections to 10.96.0.1:443 time out'}
      - 'java.net.SocketTimeoutException: Connect timed out'
      - 'Error: connect ETIMEDOUT 192.0.2.9:5432'
      - 'connection to server at "db" (192.0.2.9), port 5432 failed: timeout expired'
      - 'ERROR: epmd error for host mq-1.mq: timeout (timed out)'
    ignores: ['read tcp 10.0.0.4:41234->192.0.2.9:443: i/o timeout']
  - id: connection-refused
    pattern: 'connection refused|ECONNREFUSED|Connection to \S+ refused|actively refused|connection to the server \S+ was refused|Can.t connect to (?:MySQL )?server on \S+ \(111\)|Failed to connect to \S+(?: port |:)\d+.*(?:Couldn.t|Could not) connect to server|ConnectionRefused(?:Error)?|dial unix \S+ connect: no such file or directory|Still connecting to unix://|Can''t connect to local (?:MySQL )?server through socket|on socket "[^"]+" failed: No such file or directory|delayed.connect.error:.(?:111|Connection.refused)'
    cause: connection_refused
    title: '{target|its target} refuses connections'
    explanation: Nothing listens there, or it is a Service with no ready pod.
    matches:
      - 'dial unix /csi/csi.sock: connect: no such file or directory'
      - 'dial tcp 10.96.4.2:6379: connect: connection refused'
      - {line: 'org.postgresql.util.PSQLException: Connection to db:5432 refused.', title: 'db:5432 refuses connections'}
      - {line: 'redis.exceptions.ConnectionError: Error 111 connecting to redis:6379. Connection refused.', title: 'redis:6379 refuses connections'}
      - 'curl: (7) Failed to connect to api.shop:8080 after 2 ms: Could not connect to server'
      - 'Can''t connect to local server through socket ''/run/mysqld/mysqld.sock'' (2)'
      - 'connection to server on socket "/var/run/postgresql/.s.PGSQL.5432" failed: No such file or directory'
      - '503 UF upstream_reset_before_response_started{remote_connection_failure|delayed_connect_error:_Connection_refused}'
    ignores: ['lookup db on 10.96.0.10:53: read udp 10.0.0.4:5555->10.96.0.10:53: read: connection refused', 'delayed connect error: No route to host']
  - id: connection-reset
    pattern: 'connection reset(?: by peer)?|ECONNRESET|\b(?:sock|tcp)_closed\b|socket hang up|server closed the connection unexpectedly|(?:Get|Post|Put) "[^"]+": EOF|Connection terminated unexpectedly|Empty reply from server|Remote end closed connection without response|Lost connection to (?:MySQL )?server|MySQL server has gone away|reset reason: connection termination'
    cause: connection_refused.reset
    title: '{target|its target} drops the connection'
    explanation: The connection was made and then cut, by the server or by a proxy or mesh in front of it.
    matches: ['read tcp 10.0.0.4:41234->10.96.4.2:443: read: connection reset by peer', 'curl: (52) Empty reply from server', 'upstream connect error or disconnect/reset before headers. reset reason: connection termination']
    ignores: ['connection pool was reset']
  - id: dependency-unreachable
    pattern: '(?:unable|failed|could not|cannot|can.t|couldn.t) (?:to )?(?:connect to|reach) (?:the )?(?:host (?P<host>[\w.-]+)|\w+)|Communications link failure|ServerSelection(?:Timeout)?Error|server selection (?:error|timeout)|NoBrokersAvailable|run out of available brokers|Broker may not be available|Timed out waiting for a node assignment|No Living connections|BrokerUnreachableException|ConnectionLoss(?:Exception)?\b|network-related or instance-specific error|not possible to connect to the redis|All host\(s\) tried|timeout occurred after waiting \d+ seconds for|Node may not be available|pool timed out while waiting for an open connection|Timeout acquiring a connection|Connection is not available, request timed out|Could not connect to the endpoint URL|AMQPConnectionError|MaxRetriesPerRequestError|no reachable servers|no servers available for connection|NoHostAvailable|timeout exceeded when trying to connect|Timed out waiting for connection while in state: CONNECTING|Server selection timed out|The connection attempt failed|upstream connect error|unable to register with the controller quorum|while waiting for the controller to acknowledge|cannot fetch cluster info from peer urls|\bPoolTimedOut\b'
    cause: connection_refused
    rank: vague
    title: it cannot connect to {target|a service that it needs}
    explanation: The error does not say whether the connection was refused or timed out.
    matches: ['ERROR ==> Unable to connect to host billing-db', 'kafka: client has run out of available brokers to talk to', 'Error: pool timed out while waiting for an open connection', 'Timed out waiting for connection while in state: CONNECTING', 'Shutting down because we were unable to register with the controller quorum.', 'called `Result::unwrap()` on an `Err` value: PoolTimedOut']
    ignores: ['connected to host billing-db', 'called `Result::unwrap()` on an `Err` value: PoolClosed']
  - id: dependency-awaited
    pattern: 'waiting for (?:the )?(?:service |host |database at )?(?P<host>[a-z][\w-]*(?:\.[\w-]+)*)(?::| port )(?P<port>\d{2,5})|(?P<host>[a-z][\w.-]*):(?P<port>\d+) - no response'
    cause: connection_refused
    rank: vague
    title: it waits for {target}, which does not answer
    matches: ['waiting for postgres:5432', 'db.shop:5432 - no response']
    ignores: ['waiting for 30 seconds']
  - id: dependency-not-serving
    pattern: 'the database system is (?:starting up|shutting down|in recovery mode|not yet accepting)|LOADING Redis is loading|no healthy upstream|503:? (?:Server Error: )?Service (?:Temporarily )?Unavailable|502:? (?:Server Error: )?Bad Gateway|no live upstreams|no endpoints available for service "(?:https?:)?(?P<host>[\w-]+)|Vault is sealed|(?:master|cluster_manager)_not_discovered_exception|returned error: 50[23]|status(?: ?code)?[:= ]+50[23]\b|the database system is not accepting connections|MASTERDOWN Link with|WSREP has not yet prepared node'
    cause: connection_refused.not_serving
    title: '{target|a service that it needs} is not serving'
    matches: ['503 Server Error: Service Unavailable for url: http://cart/items', 'no live upstreams while connecting to upstream', 'FATAL: the database system is starting up', 'Get "http://auth.sso/keys": 503 Service Unavailable', 'curl: (22) The requested URL returned error: 503', 'create index orders: cluster_manager_not_discovered_exception']
    ignores: ['database system is ready to accept connections', 'cluster-manager not discovered yet']
  - id: no-route
    pattern: 'no route to host|network is unreachable|host is unreachable|EHOSTUNREACH|ENETUNREACH|NoRouteToHostException|dial tcp \S+ connect: operation not permitted|(?:network|host) unreachable'
    cause: network_unreachable
    title: there is no route to {target|its target}
    matches: ['OSError: [Errno 113] Host unreachable', 'dial tcp 10.96.0.1:443: connect: no route to host', 'dial tcp [2001:db8::1]:443: connect: network is unreachable']
    ignores: ['no route matched for host shop.example.com']
  - id: tls-handshake-timeout
    pattern: 'TLS handshake timeout|handshake (?:operation )?timed out'
    cause: tls_error.handshake_timeout
    title: the TLS handshake with {target|its target} times out
    explanation: The connection was made and the handshake then got no answer, which points at a firewall or proxy that filters by name, an MTU too large for the path, or an overloaded server.
    fix: Check that firewalls and proxies let {host|that host} through by name, and the MTU of the path.
    matches: ['Get "https://api.example.net/v1": net/http: TLS handshake timeout']
    ignores: ['remote error: tls: handshake failure']
  - id: tls-unknown-authority
    pattern: 'certificate signed by unknown authority|unable to find valid certification path|self[- ]signed certificate(?: in certificate chain)?\b(?:$|[^ ]| \()|unable to get local issuer certificate|unable to verify the first certificate|UntrustedRoot|PartialChain|UnknownIssuer|authority that is not trusted|tls: unknown certificate authority|alert unknown ca'
    cause: tls_error.untrusted
    title: the certificate of {target|its peer} is not trusted
    fix: Give the client the CA that signed the certificate of {host|its peer}, or renew a CA bundle that no longer matches.
    matches: ['tls: failed to verify certificate: x509: certificate signed by unknown authority', 'PKIX path building failed: unable to find valid certification path to requested target', 'Error: self-signed certificate in certificate chain']
    ignores: ['Generated self-signed certificate for localhost']
  - id: tls-expired
    pattern: 'certificate has expired(?: or is not yet valid)?|CertificateExpiredException|CERT_HAS_EXPIRED|tls: expired certificate|certificate is not yet valid|client certificate .*is expired|invalid peer certificate: (?:Expired\b|NotValidYet|certificate (?:expired|not valid yet))|\bNotTimeValid\b'
    cause: tls_error.expired
    permanent: true
    title: a certificate for {target|its peer} has expired or is not yet valid
    fix: Renew the certificate and restart what serves it, or correct the node's clock if the dates are right.
    matches: ['x509: certificate has expired or is not yet valid: current time 2025-01-02T03:04:05Z is after 2024-12-31T00:00:00Z', 'calling billing: invalid peer certificate: Expired', 'invalid peer certificate: certificate expired: verification time 1767323045 (UNIX)', 'The remote certificate is invalid because of errors in the certificate chain: NotTimeValid']
    ignores: ['certificate will expire in 20 days', 'invalid peer certificate: ExpiredRevocationList']
  - id: tls-wrong-name
    pattern: 'cannot validate certificate for \S+ because it doesn.t contain any IP SANs|certificate is valid for .+?, (?:not|but none matched) (?P<host>[\w.-]+)|certificate is not valid for any names|relies on legacy Common Name|No subject alternative (?:DNS )?names?|does not match certificate.s altnames|Hostname mismatch|RemoteCertificateNameMismatch|does not match host name "(?P<host>[^"]+)|no alternative certificate subject name matches|IP address mismatch, certificate|NotValidForName|certificate not valid for name \\?"(?P<host>[\w.-]+)'
    cause: tls_error.wrong_name
    title: the certificate of {target|its peer} does not name that host
    fix: Issue the server a certificate that lists {host|the name in use} among its SANs, or call it by a name that it does list.
    matches: ['x509: certificate is valid for ingress.local, not hook.ops.svc', "x509: cannot validate certificate for 192.0.2.4 because it doesn't contain any IP SANs", 'x509: certificate is valid for 120 names, but none matched hook.ops.svc', 'server certificate for "db.local" does not match host name "db.shop"', 'calling billing: invalid peer certificate: NotValidForName', {line: 'invalid peer certificate: certificate not valid for name "billing.shop"; certificate is only valid for DnsName("billing")', title: 'the certificate of billing.shop does not name that host'}]
    ignores: ['certificate is valid for 90 days', 'invalid peer certificate: NotValidYet']
  - id: tls-wrong-protocol
    pattern: 'server gave HTTP response to HTTPS client|first record does not look like a TLS handshake|wrong.version.number|sent an HTTP request to an HTTPS server|plain HTTP request was sent to HTTPS port|SSL is not enabled on the server|server does not support SSL|NotSslRecordException|malformed HTTP response "\\x15|server refused TLS connection|server does not support TLS|SSL connection requested\. No SSL enabled|Connections using insecure transport are prohibited|Unsupported or unrecognized SSL message|packet length too long|received corrupt message of type InvalidContentType|Cannot determine the frame size or a corrupted frame'
    cause: tls_error.protocol
    permanent: true
    title: one side speaks TLS and the other does not, at {target|its peer}
    fix: Use the same scheme on both sides, or the port that serves it.
    matches: ['Get "https://registry.local:5000/v2/": http: server gave HTTP response to HTTPS client', 'pq: SSL is not enabled on the server', 'tls error: server refused TLS connection', 'Connections using insecure transport are prohibited while --require_secure_transport=ON.', 'calling billing: received corrupt message of type InvalidContentType', 'AuthenticationException: Cannot determine the frame size or a corrupted frame was received.']
    ignores: ['serving HTTPS on port 8443', 'skipped a corrupt message at offset 12']
  - id: tls-rejected
    pattern: 'x509: \w+|remote error: tls: [a-z ]+|SSLHandshakeException|CERTIFICATE_VERIFY_FAILED|certificate verify failed|remote certificate (?:was rejected|is invalid)|SSL certificate problem|key does not match (?:\w+ )?certificate|tls: (?:private key does not match|failed to find any PEM|bad certificate)|SSL routines:|authentication handshake failed|invalid peer certificate'
    cause: tls_error
    title: TLS with {target|its peer} fails on a certificate or the handshake
    matches: ['remote error: tls: bad certificate', 'javax.net.ssl.SSLHandshakeException: Received fatal alert: handshake_failure', 'calling billing: invalid peer certificate: BadSignature']
    ignores: ['loaded tls certificate from /certs/tls.crt', 'calling billing: invalid peer certificate: UnknownIssuer']
  - id: response-timed-out
    pattern: 'read tcp \S+ i/o timeout|timeout awaiting response headers|Read timed out|ReadTimeout(?:Error)?|504:? (?:Server Error: )?Gateway Time-?out|upstream timed out \([^)]*\) while reading|upstream request timeout|canceling statement due to statement timeout|Lock wait timeout exceeded|Operation timed out after \d+ milliseconds with \d+'
    cause: response_timeout
    title: '{target|its target} takes the connection and does not answer in time'
    matches: ['upstream timed out (110: Connection timed out) while reading response header from upstream', 'read tcp 10.0.0.4:41234->192.0.2.9:443: i/o timeout', 'java.net.SocketTimeoutException: Read timed out']
    ignores: ['read timeout is set to 30s']
  - id: call-deadline
    pattern: 'Client\.Timeout exceeded|code = DeadlineExceeded(?: desc = context deadline exceeded)?|(?:Get|Post|Put|Patch|Delete|Head) "[^"]+": context deadline exceeded|DEADLINE_EXCEEDED|HttpClient\.Timeout|request timed out|\brequest timeout\W*$|timeout of \d+ms exceeded'
    cause: response_timeout
    rank: vague
    title: '{target|a call} gets no answer in time'
    explanation: The error names no layer, so it does not show that a connection was made.
    matches: ['Get "https://api.example.net/v1": context deadline exceeded', 'rpc error: code = DeadlineExceeded desc = context deadline exceeded']
    ignores: ['context canceled']
  - id: connection-unanswered
    pattern: '\bconnecting to [^"]{1,100}?:\d{2,5}\b.*(?:TimeoutError|TimeoutException)'
    cause: response_timeout
    rank: vague
    title: '{target|its target} does not answer in time'
    explanation: It timed out while connecting. The error does not show whether a connection was made.
    matches: [{line: 'connecting to broker mq.example.com:5672 TimeoutError: timed out', title: 'mq.example.com:5672 does not answer in time'}]
    ignores: ['connected to mq.example.com:5672 TimeoutError: timed out']
  - id: wait-ran-out
    pattern: '(?:^|[^"=] |[^=][^ ] )(?:timed out waiting for|timeout waiting for|timeout while waiting|health check failed after)|^context deadline exceeded|[^"]: context deadline exceeded|timed out progressing|exceeded its progress deadline|active longer than specified deadline|timeout of \S+ exceeded|TimeoutException|TimeoutError|timeout expired waiting for|Exceeded timeout of \d+|desc = context deadline exceeded|would exceed context deadline'
    cause: deadline_exceeded
    rank: vague
    title: it gave up waiting
    matches: ['install failed: timed out waiting for the condition', 'Helm upgrade failed: context deadline exceeded']
    ignores: ['waiting for the condition']
  - id: wrong-region
    pattern: 'the region ''(?P<used>[\w-]+)'' is wrong; expecting ''(?P<wanted>[\w-]+)''|PermanentRedirect|BucketRegionError|IllegalLocationConstraintException|should be scoped to a valid region|must be addressed using the specified endpoint|StatusCode: 301|api error MovedPermanently'
    cause: wrong_endpoint
    permanent: true
    title: it calls {used|one region} for something in {wanted|another}
    matches: ["AuthorizationHeaderMalformed: the region 'us-east-1' is wrong; expecting 'eu-west-1'"]
    ignores: ['using region eu-west-1']
  - id: write-to-replica
    pattern: 'You can''t write against a read only|cannot execute [A-Z ]+ in a read-only transaction|running with the --(?:super-)?read-only option|NotWritablePrimary|MongoServerError: not primary$'
    cause: wrong_endpoint.replica
    title: it writes to a read-only replica
    explanation: The Service that it calls covers the replicas too, or it kept its connection through a failover. A MongoDB replica set that was never initiated has no primary at all.
    fix: Point it at the Service of the primary.
    matches: ['READONLY You can''t write against a read only replica.', 'ERROR: cannot execute CREATE TABLE in a read-only transaction', 'saving order 7: MongoServerError: not primary']
    ignores: ['database system is ready to accept read-only connections', 'MongoServerError: not primary and secondaryOk=false']
  - id: kubelet-unreachable
    pattern: '(?:error dialing backend|/containerLogs/\S+): dial tcp \S+:10250: i/o timeout'
    cause: connect_timeout.kubelet
    rank: outer
    title: the API server cannot reach the kubelet at {target}
    explanation: Logs, exec and port-forward go from the API server to port 10250 of a node. The node's own reports go the other way, so it stays Ready.
    fix: Open port 10250 from the control plane to the nodes, in their firewall or security group.
    matches: ['Error from server: error dialing backend: dial tcp 10.0.0.12:10250: i/o timeout']
    ignores: ['dial tcp 10.0.0.12:443: i/o timeout']
  - id: challenge-answered-by-another
    pattern: 'http-01 challenge propagation: (?:presented key .*did not match|did not get expected response when querying endpoint)'
    cause: wrong_endpoint.challenge
    rank: outer
    title: the challenge's path is answered by something other than its solver
    fix: Route /.well-known/acme-challenge/ of that host to the solver, by giving the solver the ingress class that serves the host.
    matches: ['Waiting for http-01 challenge propagation: presented key (<html>) did not match expected (abc)']
    ignores: ['Waiting for http-01 challenge propagation: wrong status code']
  - id: connect-deadline
    pattern: '(?:failed|unable) to connect\b[^:]{0,80}(?:: |=")context deadline exceeded'
    cause: connect_timeout
    title: it cannot connect to {target|what it needs} in time
    matches: ['"Failed to connect to the agent" err="context deadline exceeded"']
    ignores: ['failed to connect: no such host']
