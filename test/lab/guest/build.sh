#!/usr/bin/env bash
# Builds the lab's node in $TOOLS/lab/guest: a kernel, an initrd and a disk. Run it through `make lab`.
set -euo pipefail
source scripts/lib.sh

here=test/lab/guest
node_packages=linux-image-cloud-amd64,containerd,crun,containernetworking-plugins,iptables,conntrack,iproute2,kmod,mount,util-linux,busybox-static
# In the order in which they load. The kernel has ext4 built in.
disk_modules=(virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci virtio_blk)

# No maintainer script runs, so this does the little of their work that a node needs.
make_root() {
	local root=$1 link
	mmdebstrap --quiet --variant=extract --include="$node_packages" bookworm "$root"
	depmod -b "$root" "$(basename "$root"/lib/modules/*)"
	for link in ip{,6}tables{,-save,-restore}; do
		ln -s xtables-nft-multi "$root/usr/sbin/$link"
	done
	mkdir -p "$root"/{proc,sys,dev,run,tmp,root,var/log,etc/lab,etc/cni/net.d,usr/local/bin,usr/local/busybox}
	ln -sfn /run "$root/var/run"
	ln -sf busybox "$root/bin/sh"
	chroot "$root" /bin/busybox --install -s /usr/local/busybox
	echo 'root:x:0:0::/root:/bin/sh' >"$root/etc/passwd"
	echo 'root:x:0:' >"$root/etc/group"
	echo '127.0.0.1 localhost' >"$root/etc/hosts"
	echo 'nameserver 10.77.0.1' >"$root/etc/resolv.conf"
	echo 0123456789abcdef0123456789abcdef >"$root/etc/machine-id"
	install "$TOOLS"/lab-node/bin/{kubelet,kube-proxy} "$root/usr/local/bin"
	install "$here/init" "$root/init"
}

make_initrd() {
	local root=$1 initrd=$2 module
	mkdir -p "$initrd"/{dev,root}
	cp "$root/bin/busybox" "$initrd"
	{
		echo '#!/busybox sh'
		for module in "${disk_modules[@]}"; do
			find "$root/lib/modules" -name "$module.ko" -exec cp {} "$initrd" \;
			echo "/busybox insmod /$module.ko"
		done
		echo '/busybox mount -t devtmpfs dev /dev && /busybox mount -t ext4 /dev/vda /root && exec /busybox switch_root /root /init'
	} >"$initrd/init"
	chmod +x "$initrd/init"
	(cd "$initrd" && find . | cpio --quiet --create --format=newc)
}

build() {
	local out=$1
	make_root "$out/root"
	make_initrd "$out/root" "$out/early" >"$out/initrd"
	cp "$out"/root/boot/vmlinuz-* "$out/kernel"
	mke2fs -q -t ext4 -E lazy_itable_init=0,lazy_journal_init=0 -d "$out/root" "$out/empty.img" 8G >/dev/null
	rm -rf "$out/root" "$out/early"
}

build_once "$TOOLS/lab/guest" build "$here"/{build.sh,init} "$TOOLS"/lab-node/bin/{kubelet,kube-proxy}
