# What does which job for a cluster. A rule that knows a product says which names it serves; the others go by what any such program needs.
version: 1
roles:
  - id: role-dns
    role: dns
    labels: [k8s-app=kube-dns, k8s-app=node-local-dns, dns.operator.openshift.io/daemonset-dns=*]
    images: ['*coredns', '*dns-node-cache*', k8s-dns-kube-dns*]
    objects: [Deployment/kube-system/coredns, Deployment/kube-system/kube-dns, DaemonSet/openshift-dns/dns-default]
    names: ['*coredns', kube-dns, node-local-dns, nodelocaldns]
    matches: [registry.k8s.io/coredns/coredns:v1.11.3, 'rancher/hardened-coredns:v1.11', {labels: {k8s-app: kube-dns}}]
    ignores: [registry.k8s.io/external-dns/external-dns:v0.15.0, {object: Deployment/kube-system/coredns-autoscaler}]

  - id: role-network-agent
    role: network-agent
    kind: DaemonSet
    mounts: ['*/cni/net.d', '*/cni/bin']
    images: ['*calico/node', '*calico-node', '*-calico', cilium, '*cilium-cilium', '*flannel*', weave-kube, 'antrea*', 'ovn-kube*', kube-ovn, '*multus*',
             kindnetd, kube-router, amazon-k8s-cni, azure-cns, netd, '*-cni', 'cni']
    labels: [k8s-app=calico-node, k8s-app=canal, k8s-app=cilium, k8s-app=aws-node, app=flannel, app=ovnkube-node, app=sdn]
    objects: [DaemonSet/*/calico-node, DaemonSet/*/cilium, DaemonSet/*/kube-flannel-ds*, DaemonSet/kube-system/aws-node, DaemonSet/*/weave-net, DaemonSet/*/ovnkube-node]
    names: ['*cni*', '*calico*', '*flannel*', '*canal', '*antrea-agent', '*multus*', kindnet, anetd]
    matches: [{mounts: /etc/cni/net.d/}, 'docker.io/calico/node:v3.28.0', 'quay.io/cilium/cilium@sha256:0a1b']
    ignores: [{object: DaemonSet/monitoring/netdata-child, image: netdata/netdata}, {object: Deployment/kube-system/cilium-operator, image: cilium/operator}]
  - id: role-cilium
    role: network-agent
    kind: DaemonSet
    images: [cilium, '*cilium-cilium']
    serves: node.cilium.io
    matches: [quay.io/cilium/cilium:v1.16.1]

  - id: role-service-proxy
    role: service-proxy
    images: ['*kube-proxy', kube-proxy-*]
    labels: [k8s-app=kube-proxy, component=kube-proxy]
    objects: '*/kube-system/kube-proxy*'
    matches: [registry.k8s.io/kube-proxy:v1.34.1]
    ignores: [quay.io/brancz/kube-rbac-proxy:v0.18.0]

  - id: role-load-balancer
    role: load-balancer
    images: [metallb/controller, '*metallb-controller', kube-vip*, '*load-balancer-controller', purelb/allocator, '*openelb*']
    names: ['*metallb*controller', '*load-balancer*']
    serves: [metallb.io, elbv2.k8s.aws, service.k8s.aws, '*ingress.k8s.aws', target-health.elbv2.k8s.aws]
    matches: [quay.io/metallb/controller:v0.14.8]
    ignores: [quay.io/metallb/speaker:v0.14.8]
  - id: role-cloud-controller
    role: load-balancer
    images: ['*cloud-controller*', '*cloud-provider*/cpi/*', cloud-provider-kind, '*cloud-node-manager']
    names: '*cloud-controller*'
    serves: [node.cloudprovider.kubernetes.io, service.kubernetes.io]
    matches: [hetznercloud/hcloud-cloud-controller-manager:v1.20.0]
    ignores: [registry.k8s.io/cloud-provider-vsphere/csi/release/driver:v3.3.0]

  - id: role-storage-driver
    role: storage-driver
    images: ['*csi*', '*provisioner*']
    mounts: ['*/plugins_registry', '*/kubelet/plugins/*']
    names: ['*csi*', '*provisioner*']
    matches: [registry.k8s.io/sig-storage/csi-provisioner:v5.0.1, {mounts: /var/lib/kubelet/plugins_registry/}]
  - {id: role-ebs, role: storage-driver, images: '*ebs-csi*', serves: [ebs.csi.aws.com], matches: [public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver]}
  - {id: role-efs, role: storage-driver, images: '*efs-csi*', serves: [efs.csi.aws.com], matches: [amazon/aws-efs-csi-driver]}
  - {id: role-azure-disk, role: storage-driver, images: azuredisk-csi, serves: [disk.csi.azure.com], matches: [mcr.microsoft.com/oss/kubernetes-csi/azuredisk-csi]}
  - {id: role-azure-file, role: storage-driver, images: azurefile-csi, serves: [file.csi.azure.com], matches: [mcr.microsoft.com/oss/kubernetes-csi/azurefile-csi]}
  - {id: role-gce-disk, role: storage-driver, images: '*persistent-disk-csi*', serves: [pd.csi.storage.gke.io], matches: [gcp-compute-persistent-disk-csi-driver]}
  - {id: role-nfs, role: storage-driver, images: nfsplugin, serves: [nfs.csi.k8s.io], matches: [registry.k8s.io/sig-storage/nfsplugin]}
  - {id: role-ceph, role: storage-driver, images: cephcsi, serves: ['*.csi.ceph.com'], matches: [quay.io/cephcsi/cephcsi]}
  - {id: role-longhorn, role: storage-driver, images: '*longhorn-manager', serves: [longhorn.io, '*.longhorn.io'], matches: [longhornio/longhorn-manager], ignores: [longhornio/longhorn-ui]}

  - id: role-device-plugin
    role: device-plugin
    images: ['*device-plugin*', '*dra-driver*', '*gpu-plugin*']
    mounts: '*/device-plugins'
    names: ['*device-plugin*', '*dra-driver*']
    matches: [nvcr.io/nvidia/k8s-device-plugin:v0.16.2]
    ignores: [nvcr.io/nvidia/k8s/dcgm-exporter:3.3.7]
  - {id: role-nvidia, role: device-plugin, images: [nvidia/k8s-device-plugin, '*nvidia*device-plugin'], serves: [nvidia.com], matches: [nvcr.io/nvidia/k8s-device-plugin]}

  - id: role-node-autoscaler
    role: node-provisioner
    images: ['*cluster-autoscaler*', karpenter/controller, '*karpenter*']
    names: ['*cluster-autoscaler*', karpenter]
    serves: [karpenter.sh, 'karpenter.*']
    matches: [registry.k8s.io/autoscaling/cluster-autoscaler:v1.31.0, public.ecr.aws/karpenter/controller:1.0.6]
    ignores: [registry.k8s.io/cpa/cluster-proportional-autoscaler:v1.8.9]
  - id: role-machines
    role: node-provisioner
    group: ['*cluster.x-k8s.io', machine.openshift.io, 'karpenter.*', metal3.io, machine.sapcloud.io]
    kind: [Machine, MachinePool, NodeClaim, NodePool, '*NodeClass', BareMetalHost]
    matches: [{group: karpenter.sh, object: NodeClaim//gpu-x7k2p}]
    ignores: [{group: kubevirt.io, object: VirtualMachine/lab/one}]

  - id: role-cert-manager
    role: certificate-issuer
    images: '*cert-manager-controller'
    serves: [cert-manager.io, acme.cert-manager.io]
    matches: [quay.io/jetstack/cert-manager-controller:v1.16.1]
    ignores: [quay.io/jetstack/cert-manager-webhook:v1.16.1]
  - {id: role-ca-injector, role: certificate-issuer, images: '*cert-manager-cainjector', serves: ['cert-manager.io/inject-*'], matches: [quay.io/jetstack/cert-manager-cainjector]}
  - {id: role-service-ca, role: certificate-issuer, objects: Deployment/openshift-service-ca/service-ca, serves: ['service.*.openshift.io'], matches: [{object: Deployment/openshift-service-ca/service-ca}]}
  - {id: role-certificates, role: certificate-issuer, group: '*', kind: ['*Certificate'], matches: [{group: cert-manager.io, object: Certificate/shop/web}]}

  - {id: role-external-secrets, role: secret-store, images: external-secrets, serves: ['*external-secrets.io'], matches: [ghcr.io/external-secrets/external-secrets]}
  - {id: role-sealed-secrets, role: secret-store, images: sealed-secrets*, serves: [bitnami.com], matches: [bitnami/sealed-secrets-controller]}
  - {id: role-vault-injector, role: secret-store, images: vault-k8s, serves: [vault.hashicorp.com], matches: [hashicorp/vault-k8s]}
  - {id: role-vault-secrets, role: secret-store, images: vault-secrets-operator, serves: [secrets.hashicorp.com], matches: [hashicorp/vault-secrets-operator]}
  - {id: role-secrets-driver, role: secret-store, images: [csi-secrets-store/driver, '*secrets-store-csi*', vault-csi-provider, provider-azure], serves: ['secrets-store.csi.*'], matches: [registry.k8s.io/csi-secrets-store/driver]}
  - {id: role-secrets, role: secret-store, group: '*', kind: ['*Secret', OnePasswordItem], matches: [{group: bitnami.com, object: SealedSecret/shop/db}]}

  - id: role-controller
    role: controller
    kind: [Deployment, StatefulSet]
    images: ['*operator*', '*controller*', '*manager', '*provider*', '*scheduler*', '*-adapter*']
    labels: [control-plane=*, app.kubernetes.io/component=*controller*, app.kubernetes.io/component=*operator*]
    args: [/manager, '-*leader-elect*', WATCH_NAMESPACE*=*, OPERATOR_NAME*=*]
    names: ['*operator*', '*controller*', '*manager*', '*provider*']
    matches: [ghcr.io/example/widget-operator:1.2, {image: example/widgets, args: [--leader-elect]}]
    ignores: [postgres:16]
  - {id: role-metrics-server, role: controller, images: '*metrics-server', serves: [metrics.k8s.io], matches: [registry.k8s.io/metrics-server/metrics-server]}
  - {id: role-prometheus-adapter, role: controller, images: '*prometheus-adapter*', serves: [custom.metrics.k8s.io, external.metrics.k8s.io], matches: [registry.k8s.io/prometheus-adapter/prometheus-adapter]}
  - {id: role-keda-metrics, role: controller, images: keda-metrics-apiserver, serves: [external.metrics.k8s.io], matches: [ghcr.io/kedacore/keda-metrics-apiserver]}
  - {id: role-keda, role: controller, images: keda, serves: ['*keda.sh'], matches: [ghcr.io/kedacore/keda]}
  - {id: role-argo-cd, role: controller, args: '*argocd-application-controller', serves: ['*argocd.argoproj.io', Application.argoproj.io], matches: [{args: [/usr/local/bin/argocd-application-controller]}]}
  - {id: role-argo-rollouts, role: controller, images: argo-rollouts, serves: [Rollout.argoproj.io, AnalysisRun.argoproj.io], matches: [quay.io/argoproj/argo-rollouts]}
  - {id: role-argo-workflows, role: controller, images: workflow-controller, serves: ['*Workflow.argoproj.io', workflows.argoproj.io], matches: [quay.io/argoproj/workflow-controller]}
  - {id: role-flux-helm, role: controller, images: fluxcd/helm-controller, serves: [helm.toolkit.fluxcd.io], matches: [ghcr.io/fluxcd/helm-controller]}
  - {id: role-flux-kustomize, role: controller, images: kustomize-controller, serves: [kustomize.toolkit.fluxcd.io], matches: [ghcr.io/fluxcd/kustomize-controller]}
  - {id: role-flux-source, role: controller, images: source-controller, serves: [source.toolkit.fluxcd.io], matches: [ghcr.io/fluxcd/source-controller]}
  - {id: role-cloudnative-pg, role: controller, images: cloudnative-pg, serves: ['*cnpg.io'], matches: [ghcr.io/cloudnative-pg/cloudnative-pg], ignores: [ghcr.io/cloudnative-pg/postgresql]}
  - {id: role-elastic, role: controller, images: eck-operator, serves: ['*k8s.elastic.co'], matches: [docker.elastic.co/eck/eck-operator]}
  - {id: role-prometheus-operator, role: controller, images: prometheus-operator, serves: [monitoring.coreos.com], matches: [quay.io/prometheus-operator/prometheus-operator]}
  - {id: role-rook, role: controller, labels: app=rook-ceph-operator, serves: [ceph.rook.io, '*.ceph.rook.io'], matches: [{labels: {app: rook-ceph-operator}}]}
  - {id: role-velero, role: controller, kind: Deployment, images: velero, serves: [velero.io], matches: [velero/velero]}
  - {id: role-kueue, role: controller, images: kueue, serves: [kueue.x-k8s.io], matches: [registry.k8s.io/kueue/kueue]}

  - id: role-deployers
    role: deployer
    group: [argoproj.io, '*.toolkit.fluxcd.io', fleet.cattle.io, helm.crossplane.io, kappctrl.k14s.io]
    kind: [Application, Kustomization, HelmRelease, Bundle, BundleDeployment, Release, App]
    matches: [{group: helm.toolkit.fluxcd.io, object: HelmRelease/shop/api}]
    ignores: [{group: source.toolkit.fluxcd.io, object: GitRepository/flux-system/fleet}]

  - id: role-migration
    role: migration
    kind: Job
    images: ['*migrat*', flyway, liquibase, '*dbmate', '*atlas']
    args: ['*migrat*', '*alembic*', '*flyway*', '*liquibase*', '*db upgrade*', '*db-sync*', '*db_sync*', '*db:prepare*', '*schema*', '*.sql*']
    labels: ['*/component=*migrat*']
    names: ['*migrat*', '*schema*', '*db-init*', '*init-db*', '*db-setup*']
    matches: [{args: [python, manage.py, migrate]}, flyway/flyway:10]
    ignores: [{object: Job/shop/db-backup, image: 'postgres:16', args: [pg_dump]}]

  - {id: role-api-server, role: api-server, images: '*kube-apiserver', objects: '*/kube-system/kube-apiserver*', matches: [registry.k8s.io/kube-apiserver]}
  - id: role-tunnel
    role: api-server-tunnel
    images: ['*proxy-agent', '*konnectivity*', '*tunnel-front', vpn-shoot*]
    labels: [k8s-app=konnectivity-agent, app=konnectivity-agent, component=tunnel]
    matches: [registry.k8s.io/kas-network-proxy/proxy-agent:v0.30.3]
    ignores: [cloudflare/cloudflared]
  - {id: role-etcd, role: datastore, kind: Pod, labels: component=etcd, objects: Pod/kube-system/etcd*, matches: [{object: Pod/kube-system/etcd-cp1}], ignores: [{object: Pod/shop/etcd-0, image: etcd}]}
  - {id: role-scheduler, role: scheduler, labels: component=kube-scheduler, objects: '*/kube-system/kube-scheduler*', matches: [{object: Lease/kube-system/kube-scheduler}]}
  - {id: role-controller-manager, role: controller-manager, labels: component=kube-controller-manager, objects: '*/kube-system/kube-controller-manager*', matches: [{object: Lease/kube-system/kube-controller-manager}]}

  - {id: role-migration-tools, role: migration, kind: Job, names: ['*flyway*', '*liquibase*', '*alembic*'], matches: [{object: Job/shop/run-flyway}]}

  - id: role-sidecar
    role: sidecar
    names: ['*proxy*', sidecar, agent, collector, exporter, tunnel, envoy, daprd, fluent, fluentd, filebeat, pgbouncer, dind]
    matches: [istio/proxyv2:1.23.0, fluent/fluent-bit:3.1, 'docker:27-dind']
    ignores: [example/magento:2.4]

  - {id: role-kueue-gates, role: queue, images: kueue, serves: ['*kueue*'], matches: [registry.k8s.io/kueue/kueue]}

  - {id: role-autoscaler-drain, role: node-drainer, images: '*cluster-autoscaler*', serves: ['*ToBeDeleted*'], matches: [registry.k8s.io/autoscaling/cluster-autoscaler]}
  - {id: role-karpenter-drain, role: node-drainer, images: karpenter/controller, serves: [karpenter.sh/disrupt*], matches: [public.ecr.aws/karpenter/controller]}
  - {id: role-termination-handler, role: node-drainer, images: '*node-termination-handler', serves: ['*node-termination*'], matches: [public.ecr.aws/aws-ec2/aws-node-termination-handler]}
