{{- range include "rootspan.workloads" . | fromJsonArray }}
{{- $_ := set . "root" $ }}
{{- $v := $.Values }}
{{- if and (not .judges) (not $v.rbac.logs) (not $v.agent.nodeLogs.enabled) }}
{{- fail "In mode both the agents' work is to read logs: set rbac.logs or agent.nodeLogs.enabled, or use mode deployment." }}
{{- end }}
{{- if and (not .judges) (semverCompare "<1.28.0-0" $.Capabilities.KubeVersion.Version) }}
{{- fail "In mode both the gateway checks its agents with a SelfSubjectReview, which needs Kubernetes 1.28. Use mode deployment." }}
{{- end }}
{{- if and $v.alertmanager.replicas (not $v.alertmanager.endpoint) }}
{{- fail "alertmanager.replicas lists the members besides alertmanager.endpoint: move the first one there." }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rootspan.metadata" . | nindent 2 }}
data:
  collector.yaml: |
    {{- regexReplaceAll "(?m) +$" (include "rootspan.config" . | nindent 4) "" }}
  {{- if (ternary $v.agent $v .agent).config }}
  overrides.yaml: |
    {{- include "rootspan.overrides" . | nindent 4 }}
  {{- end }}
---
apiVersion: apps/v1
kind: {{ ternary "DaemonSet" (ternary "StatefulSet" "Deployment" $v.persistence.enabled) .agent }}
metadata:
  {{- include "rootspan.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "rootspan.selector" . | nindent 6 }}
  {{- if .agent }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  {{- else if $v.persistence.enabled }}
  replicas: {{ $v.replicas }}
  serviceName: {{ .name }}
  podManagementPolicy: Parallel
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: {{ $v.persistence.size }}}}
        {{- with $v.persistence.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
  {{- else }}
  replicas: {{ $v.replicas }}
  {{- if $v.hostNetwork }}
  strategy: # a further pod might find no node with its ports free
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  {{- end }}
  template:
    {{- include "rootspan.pod" . | nindent 4 }}
{{- if and (not .agent) (gt (int $v.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "rootspan.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "rootspan.selector" . | nindent 6 }}
{{- end }}
{{- end }}
