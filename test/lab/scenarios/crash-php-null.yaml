story: A release of the queue consumer calls a method on null as soon as it takes its first message.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: mailer-code}
  data:
    consume.php: |
      <?php
      class Template { function render() { return "Hello"; } }
      function template($name) { return ["welcome" => new Template()][$name] ?? null; }
      echo "consumer started\n";
      while (true) {
          sleep(10);
          template("welcome")->render();
      }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: mailer}
  spec:
    selector: {matchLabels: {app: mailer}}
    template:
      metadata: {labels: {app: mailer}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: code, configMap: {name: mailer-code}}]
        containers:
          - name: consumer
            image: "registry.lab/debian:12"
            command: [php, -d, "display_errors=stderr", /srv/app/consume.php]
            volumeMounts: [{name: code, mountPath: /srv/app}]
fault: |
  sed 's/template("welcome")/template("onboarding")/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/mailer
truth:
  - root: [Deployment/$NS/mailer, ConfigMap/$NS/mailer-code]
    class: [crashloop]
    cause: [panic]
    mentions: [render]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/mailer
