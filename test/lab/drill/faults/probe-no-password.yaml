story: A release of Redis checks readiness with redis-cli ping, and gives it no password. The answer is NOAUTH, so the new pod never gets ready.
fault: |
  edit deployment/redis 'container.readinessProbe = {exec: {command: ["sh", "-c", "answer=$(redis-cli ping); echo $answer; [ \"$answer\" = PONG ]"]}, periodSeconds: 5, timeoutSeconds: 8}'
truth:
  root: [Deployment/shop/redis]
  class: [stuck, timeout]
  cause: [readiness_probe, unauthorized]
repair: |
  restore
