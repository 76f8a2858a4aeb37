apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# Only the lab's own network namespace can reach it.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
maxPods: 200
# A registry that never answers must not hold up other scenarios' pulls.
serializeImagePulls: false
evictionHard: {memory.available: 200Mi, nodefs.available: 10%, imagefs.available: 10%}
evictionPressureTransitionPeriod: 1m
