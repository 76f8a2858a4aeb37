- name: Go, a panic that wraps a cause
  cause: connection_refused
  target: 10.0.0.7:5432
  log: |
    panic: open store: dial tcp 10.0.0.7:5432: connect: connection refused

    goroutine 1 [running]:
    main.main()
    	/src/main.go:31 +0x1c5
- name: Go, a panic with nothing deeper
  uncaught: true
  line: ledger is odd
  log: |
    2026/01/02 10:00:00 starting
    panic: ledger is odd

    goroutine 1 [running]:
    main.main()
    	/src/main.go:31 +0x1c5
- name: Java, the last "Caused by"
  cause: dns_not_found
  target: db
  log: |
    2026-01-02 10:00:00.000 ERROR 1 --- [main] o.s.boot.SpringApplication : Application run failed
    org.example.BeanCreationException: Error creating bean with name 'store'
    	at org.example.Factory.create(Factory.java:10)
    Caused by: org.postgresql.util.PSQLException: The connection attempt failed.
    	... 20 common frames omitted
    Caused by: java.net.UnknownHostException: db
    	at java.base/java.net.Socket.connect(Socket.java:1)
- name: Spring's own failure report
  cause: port_in_use
  log: |
    2026-01-02 10:00:00.000 ERROR 1 --- [main] o.s.b.d.LoggingFailureAnalysisReporter :

    ***************************
    APPLICATION FAILED TO START
    ***************************

    Description:

    Web server failed to start. Port 8080 was already in use.

    Action:

    Identify and stop the process that's listening on port 8080 or configure this application to listen on another port.
- name: Python, the first of chained tracebacks, and not its source lines
  cause: connection_refused
  target: cache:6379
  log: |
    Traceback (most recent call last):
      File "/app/a.py", line 3, in connect
        raise_if("permission denied")
    ConnectionRefusedError: [Errno 111] Connection refused

    During handling of the above exception, another exception occurred:

    Traceback (most recent call last):
      File "/app/b.py", line 9, in <module>
    redis.exceptions.ConnectionError: Error 111 connecting to cache:6379. Connection refused.
- name: Python under gunicorn, which has the last word
  cause: bad_command.module
  log: |
    [2026-01-02 10:00:00 +0000] [7] [ERROR] Exception in worker process
    Traceback (most recent call last):
      File "/app/wsgi.py", line 1, in <module>
    ModuleNotFoundError: No module named 'shop'
    [2026-01-02 10:00:00 +0000] [7] [INFO] Worker exiting (pid: 7)
    [2026-01-02 10:00:00 +0000] [1] [ERROR] Worker (pid:7) exited with code 3
    [2026-01-02 10:00:00 +0000] [1] [ERROR] Shutting down: Master
    [2026-01-02 10:00:00 +0000] [1] [ERROR] Reason: Worker failed to boot.
- name: Node, an exception with no rule
  uncaught: true
  line: config.load is not a function
  log: |
    /app/index.js:4
    config.load();
           ^

    TypeError: config.load is not a function
        at Object.<anonymous> (/app/index.js:4:8)

    Node.js v22.1.0
- name: .NET, the inner exception
  cause: dns_not_found
  log: |
    Unhandled exception. System.Net.Http.HttpRequestException: The call failed (auth:443)
     ---> System.Net.Sockets.SocketException (0xFFFDFFFF): Name or service not known
       at System.Net.Sockets.Socket.Connect()
       --- End of inner exception stack trace ---
- name: Rust, the message on the line after
  cause: permission_denied
  log: |
    thread 'main' panicked at src/main.rs:12:40:
    called `Result::unwrap()` on an `Err` value: Os { code: 13, kind: PermissionDenied, message: "Permission denied" }
    note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
- name: Ruby
  cause: bad_config.missing_env
  log: |
    /app/config/boot.rb:3:in `fetch': key not found: "REDIS_URL" (KeyError)
    	from /app/config/boot.rb:3:in `<main>'
- name: PHP
  cause: unauthorized.password
  log: |
    PHP Fatal error:  Uncaught PDOException: SQLSTATE[HY000] [1045] Access denied for user 'shop'@'10.0.0.4' (using password: YES) in /app/db.php:3
    Stack trace:
    #0 /app/db.php(3): PDO->__construct()
    #1 {main}
      thrown in /app/db.php on line 3
- name: shell
  cause: bad_command
  log: "+ migrate up\n/start.sh: line 4: migrate: command not found\n"
- name: a flag error above a long usage text
  cause: bad_config.flag
  log: |
    Error: unknown flag: --insecure-port
    Usage:
      server [flags]
    Serves the things that must be served.
    Some more words of help.
    And more words of help.
    Flags:
          --port int   the port, which is required
- name: MySQL, before its farewells
  cause: conflict.locked
  log: |
    2026-01-02T10:00:00.000000Z 1 [ERROR] [MY-012574] [InnoDB] Unable to lock ./ibdata1 error: 11
    2026-01-02T10:00:00.000000Z 1 [ERROR] [MY-010334] [Server] Failed to initialize DD Storage Engine
    2026-01-02T10:00:00.000000Z 0 [ERROR] [MY-010119] [Server] Aborting
    2026-01-02T10:00:01.000000Z 0 [System] [MY-010910] [Server] /usr/sbin/mysqld: Shutdown complete
- name: Redis, which has no word for its levels
  cause: corrupt_data
  log: |
    1:M 02 Jan 2026 10:00:00.000 * Server initialized
    1:M 02 Jan 2026 10:00:00.100 # Bad file format reading the append only file appendonly.aof.1.incr.aof: make a backup of your AOF file
- name: MongoDB's JSON
  cause: version_mismatch
  log: |
    {"t":{"$date":"2026-01-02T10:00:00Z"},"s":"F","c":"CONTROL","id":20573,"msg":"Wrong mongod version","attr":{"error":"UPGRADE PROBLEM"}}
    {"t":{"$date":"2026-01-02T10:00:00Z"},"s":"I","c":"REPL","id":1,"msg":"Stepping down the ReplicationCoordinator for shutdown"}
    {"t":{"$date":"2026-01-02T10:00:00Z"},"s":"I","c":"STORAGE","id":2,"msg":"Deregistering all the collections"}
    {"t":{"$date":"2026-01-02T10:00:00Z"},"s":"I","c":"STORAGE","id":3,"msg":"Timestamp monitor"}
    {"t":{"$date":"2026-01-02T10:00:00Z"},"s":"I","c":"STORAGE","id":4,"msg":"WiredTiger message"}
    {"t":{"$date":"2026-01-02T10:00:00Z"},"s":"I","c":"CONTROL","id":5,"msg":"Now exiting"}
- name: Kafka
  cause: conflict.identity
  log: |
    [2026-01-02 10:00:00,000] ERROR Fatal error during KafkaServer startup. Prepare to shutdown (kafka.server.KafkaServer)
    kafka.common.InconsistentClusterIdException: The Cluster ID a doesn't match stored clusterId Some(b) in meta.properties.
    	at kafka.server.KafkaServer.startup(KafkaServer.scala:220)
    [2026-01-02 10:00:00,010] INFO shutting down (kafka.server.KafkaServer)
- name: Elasticsearch
  cause: os_limit.max_map_count
  log: |
    ERROR: [1] bootstrap checks failed. You must address the points described in the following [1] lines before starting Elasticsearch.
    bootstrap check failure [1] of [1]: max virtual memory areas vm.max_map_count [65530] is too low, increase to at least [262144]
    ERROR: Elasticsearch did not exit normally - check the logs at /usr/share/elasticsearch/logs/a.log
    {"@timestamp":"2026-01-02T10:00:00Z","log.level":"INFO","message":"stopping ..."}
- name: Envoy
  cause: bad_config.file
  log: |
    [2026-01-02 10:00:00.000][1][critical][main] [source/server/server.cc:131] error initializing configuration '/etc/envoy.yaml': no such field
    [2026-01-02 10:00:00.000][1][info][main] [source/server/server.cc:990] exiting
- name: etcd
  cause: corrupt_data
  log: '{"level":"fatal","ts":"2026-01-02T10:00:00Z","msg":"failed to read WAL, cannot be repaired","error":"walpb: crc mismatch"}'
- name: colour codes
  cause: disk_full
  log: "\e[31mERROR\e[0m write /data/a: no space left on device\n"
- name: the proxy is the target
  cause: connection_refused
  target: 10.1.1.1:3128
  log: 'F0102 10:00:00.000000 1 main.go:1] Get "https://api.example.net/": proxyconnect tcp: dial tcp 10.1.1.1:3128: connect: connection refused'
- name: an error that was survived
  line: serving
  log: |
    level=error msg="cache is down" err="dial tcp 10.0.0.9:6379: connect: connection refused"
    level=info msg="loaded 3 plugins"
    level=info msg="migrations are current"
    level=info msg=serving
- name: a warning is not the cause of the error after it
  line: tenant table is empty
  log: |
    WARN metrics push failed: dial tcp 10.0.0.9:9091: i/o timeout
    FATAL tenant table is empty
- name: retries count once the program gives up
  cause: connect_timeout
  log: |
    WARN attempt 4: dial tcp 10.0.0.9:5432: i/o timeout, retrying
    FATAL giving up after 5 attempts
- name: a running program's repeated complaint
  running: true
  cause: forbidden.rbac
  log: |
    E0102 10:00:00.000000 1 reflector.go:1] pods is forbidden: User "system:serviceaccount:a:b" cannot list resource "pods" in API group "" at the cluster scope
    E0102 10:00:05.000000 1 reflector.go:1] pods is forbidden: User "system:serviceaccount:a:b" cannot list resource "pods" in API group "" at the cluster scope
    E0102 10:00:06.000000 1 stats.go:1] Post "https://stats.example.net": dial tcp 192.0.2.1:443: i/o timeout
- name: a traceback that the logger has indented
  log: |
    [E 2026-01-02 10:00:00.000 hub]
        Traceback (most recent call last):
          File "/srv/hub.py", line 7, in start
            key = decode(text)
        ValueError: odd-length key
  line: "ValueError: odd-length key"
  uncaught: true
- name: JSON that has lost the escapes of its quotes
  log: |
    {"level":"error","msg":"cannot start","error":"Get "https://db.example.com:443/": dial tcp 192.0.2.4:443: i/o timeout","stacktrace":"main.main\n\t/src/main.go:7"}
  cause: connect_timeout
  line: 'cannot start: Get "https://db.example.com:443/": dial tcp 192.0.2.4:443: i/o timeout'
- name: lines behind a supervisor's labels
  log: |
    10:00:00 web.1  | booting
    10:00:01 web.1  | exec /srv/start.sh: no such file or directory
  cause: bad_command
  line: exec /srv/start.sh
- name: a help text with an error word in it
  log: |
    Usage: ledger [command]
    Commands:
    check   exit with an error if the books do not balance
    serve   run the server
  cause: bad_command.usage
  line: "Usage: ledger"
- name: a crash on the result of a call that had failed
  log: |
    level=error msg="open /etc/ledger/key: permission denied"
    panic: runtime error: invalid memory address or nil pointer dereference
    goroutine 1 [running]:
  cause: permission_denied
  line: /etc/ledger/key
- name: a wrapper's last words after the real error
  log: |
    /etc/services/run: line 3: export: `A-B=1': not a valid identifier
    init: warning: unable to start service run: command exited 1
    init: fatal: stopping the container.
  line: not a valid identifier
- name: a child that crashes under a supervisor
  log: |
    2026-01-02 10:00:00,000 INFO exited: worker (terminated by SIGSEGV (core dumped); not expected)
    2026-01-02 10:00:01,000 INFO gave up: worker entered FATAL state, too many start retries too quickly
  cause: panic.child
  line: SIGSEGV
- name: a script's error, and then its cleaning up
  log: |
    /usr/bin/start: line 9: /etc/hooks/up.sh: No such file or directory
    [#] undo step one
    [#] undo step two
    [#] undo step three
    [#] undo step four
  cause: bad_command
  line: /etc/hooks/up.sh
- name: a stack trace with the time before each line
  log: |
    2026-01-02 10:00:00 TypeError: fetch failed
    2026-01-02 10:00:00     at main (file:///app/main.js:1:2) {
    2026-01-02 10:00:00   [cause]: Error: getaddrinfo ENOTFOUND models.example.com
    2026-01-02 10:00:00     errno: -3008,
    2026-01-02 10:00:00     syscall: 'getaddrinfo',
    2026-01-02 10:00:00   }
    2026-01-02 10:00:00 }
  cause: dns_not_found
  line: ENOTFOUND models.example.com
- name: a tail that begins within a stack trace
  log: |
    example.com/ledger/books.(*Page).Sum(0xc000010000)
            /src/books/page.go:41 +0x15
    main.main()
            /src/main.go:7 +0x1f
  line: Sum
  uncaught: true
- name: a wrapper's label before every line of a trace
  log: |
    2026-03-02T10:00:00.005Z [shop] SqliteError: database disk image is malformed
    2026-03-02T10:00:00.005Z [shop] at Query.all (file:///srv/db.js:81:23)
    2026-03-02T10:00:00.006Z [shop] at start (file:///srv/main.js:9:2) {
    2026-03-02T10:00:00.006Z [shop] errno: 11,
    2026-03-02T10:00:00.006Z [shop] retryable: false
    2026-03-02T10:00:00.006Z [shop] }
    2026-03-02T10:00:00.007Z [shop] Node.js v22.1.0
  cause: corrupt_data
  uncaught: true
- name: the journal's prefix before a panic whose message is on the next line
  log: |
    Mar 02 10:00:01 box till[41]: thread 'main' panicked at src/main.rs:6:5:
    Mar 02 10:00:01 box till[41]: the price list has no currency
    Mar 02 10:00:01 box till[41]: stack backtrace:
    Mar 02 10:00:01 box till[41]:    0: std::panicking::begin_panic
  line: has no currency
  uncaught: true
- name: a trace that has lost its indentation
  log: |
    Error: connect EHOSTUNREACH 10.0.0.8:9000
    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1161:16) {
    errno: -113,
    syscall: 'connect',
    address: '10.0.0.8',
    port: 9000
    }
  cause: network_unreachable
  target: 10.0.0.8:9000
- name: a system call that fails at a low level, before the summary
  log: |
    2026-03-02 10:00:00.039 UTC [1] LOG:  could not bind IPv4 address "0.0.0.0": Address already in use
    2026-03-02 10:00:00.039 UTC [1] WARNING:  could not create listen socket for "*"
    2026-03-02 10:00:00.039 UTC [1] FATAL:  could not create any TCP/IP sockets
  cause: port_in_use
- name: a system call that failed earlier, over something else
  log: |
    2026-03-02 10:00:00 WARN cannot raise the priority: Operation not permitted
    2026-03-02 10:00:00 INFO loading prices
    2026-03-02 10:00:00 INFO loading taxes
    2026-03-02 10:00:00 FATAL the tax table has two rows for Norway
  line: two rows for Norway
- name: a paragraph of advice after the error
  log: |
    fetch: SSL certificate problem: certificate has expired
    More details are in the manual.
    The server could not be verified, and so
    no secure session was made with it. To learn
    how to mend that, read the page above.
  cause: tls_error.expired
- name: one record over many lines, each with the logger's start
  log: |
    2026-03-02 10:00:00.764447+00:00 [error] <0.130.0>   crasher:
    2026-03-02 10:00:00.764447+00:00 [error] <0.130.0>     exception exit: could not write /data/node.pid: permission denied
    2026-03-02 10:00:00.764447+00:00 [error] <0.130.0>     stack_size: 28
  cause: permission_denied
