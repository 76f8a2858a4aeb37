{{/*
The receiver's keys that name the cluster. It would ask for the same UID, but cannot if it starts during an outage.
helm template looks nothing up.
*/}}
{{- define "rootspan.clusterKeys" -}}
{{- if or .Values.clusterName (ne .Values.scope "cluster") -}}
cluster_name: {{ .Values.clusterName | default "kubernetes" | quote }}
{{- else -}}
{{- with lookup "v1" "Namespace" "" "kube-system" | dig "metadata" "uid" "" -}}
cluster_uid: {{ quote . }}
{{- /* Looked up once, as the configuration is rendered several times. Whoever makes no roles may not be allowed to. */ -}}
{{- if not (hasKey $ "clusterAlias") }}
{{- $_ := set $ "clusterAlias" "" }}
{{- if $.Values.rbac.create }}{{ $_ = set $ "clusterAlias" (include "rootspan.clusterAlias" $) }}{{ end }}
{{- end }}
{{- with get $ "clusterAlias" }}
cluster_alias: {{ quote . }}
{{- end }}
{{- end -}}
{{- end -}}
{{- end }}

{{/* What the cluster calls itself: on its nodes for EKS, minikube, Cluster API, AKS, GKE and kind, or else in kubeadm's settings. */}}
{{- define "rootspan.clusterAlias" -}}
{{- $names := list -}}
{{- range lookup "v1" "Node" "" "" | dig "items" list -}}
{{- $labels := dig "metadata" "labels" dict . -}}
{{- $gke := "" -}}
{{- with get $labels "cloud.google.com/gke-nodepool" -}}
{{- $gke = regexFind (printf "^gke-.+-%s-" (regexQuoteMeta .)) (get $labels "kubernetes.io/hostname") | trimPrefix "gke-" | trimSuffix (printf "-%s-" .) -}}
{{- end -}}
{{- $names = append $names (coalesce
  (get $labels "alpha.eksctl.io/cluster-name")
  (get $labels "minikube.k8s.io/name")
  (dig "metadata" "annotations" "cluster.x-k8s.io/cluster-name" "" .)
  (get $labels "kubernetes.azure.com/cluster" | trimPrefix "MC_")
  $gke
  (dig "spec" "providerID" "" . | regexFind "^kind://[^/]+/[^/]+" | splitList "/" | last)
) | compact | uniq -}}
{{- end -}}
{{- if $names -}}
{{- sortAlpha $names | first -}}
{{- else -}}
{{- $kubeadm := lookup "v1" "ConfigMap" "kube-system" "kubeadm-config" | dig "data" "ClusterConfiguration" "" | fromYaml -}}
{{- without (list (get $kubeadm "clusterName")) "kubernetes" | join "" -}}
{{- end -}}
{{- end }}
