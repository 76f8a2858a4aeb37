{{- if and .Values.rbac.create (eq .Values.mode "both") }}
{{- $name := include "rootspan.name" . }}
{{- $role := dict "root" $ "account" (print $name "-agent") "clusterWide" false "name" (print $name "-agent-lease") "kind" "Role" "roleKind" "Role" "role" (print $name "-agent-lease") }}
{{ include "rootspan.rbacHead" $role }}
rules: # the Lease names the leader's certificate
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}-leader], verbs: [get]}
---
{{ include "rootspan.binding" $role }}
{{- end }}
