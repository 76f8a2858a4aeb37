story: A new LimitRange demands at least 32Mi of each container. The pod of rates, which requests 16Mi, is then deleted and cannot be replaced.
fault: |
  extra <<END
  apiVersion: v1
  kind: LimitRange
  metadata: {name: minimum-size}
  spec: {limits: [{type: Container, min: {memory: 32Mi}}]}
  END
  sleep 2
  kubectl delete pod -l app=rates --wait=false
truth:
  root: [LimitRange/shop/minimum-size, Deployment/shop/rates]
  class: [stuck]
  cause: [quota_exceeded]
repair: |
  remove_extras
  restore
  sleep 2
  kubectl rollout restart deployment/rates
