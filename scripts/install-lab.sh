#!/usr/bin/env bash
# Gets what the lab runs on its host, and the programs of its nodes. Run it through `make lab`.
set -euo pipefail
source scripts/lib.sh

[[ $(uname -sm) == "Linux x86_64" && $EUID == 0 ]] ||
	die "The lab makes a network namespace and Debian file systems, so it needs root on Linux amd64: sudo env PATH=\"\$PATH\" make lab"

get_helm
get_control_plane
# These go into the guest, so they stay off PATH.
if [[ ! -x $TOOLS/lab-node/bin/coredns ]] && can_conda; then
	conda_install lab-node "kubernetes-node=$kubernetes" coredns=1.8
fi
from_debian qemu-system-x86=qemu-system-x86_64 mmdebstrap=mmdebstrap e2fsprogs=mke2fs kmod=depmod cpio=cpio iproute2=ip mount=mount \
	skopeo=skopeo jq=jq curl=curl prometheus-alertmanager=alertmanager,prometheus-alertmanager
instruct

# Installed as a package, it would be an open registry from the next boot on.
if ! have docker-registry; then
	download=$(mktemp -d)
	trap 'rm -rf "$download"' EXIT
	apt-get update -qq
	(cd "$download" && apt-get download -qq -o APT::Sandbox::User=root docker-registry && dpkg --extract ./*.deb .)
	install -D "$download/usr/bin/docker-registry" "$TOOLS/bin/docker-registry"
fi
