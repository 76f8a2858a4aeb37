#!/usr/bin/env bash
# Builds the lab's images as OCI layouts in $TOOLS/lab/images. Run it through `make lab`.
#
#   build.sh             the images that every node has
#   build.sh CONTROLLER  that of a controller in $TOOLS/bin
set -euo pipefail
source scripts/lib.sh

here=test/lab/images
image_packages=nginx-light,redis-server,postgresql-15,python3-flask,python3-requests,python3-yaml,python3-psycopg2,python3-redis,gunicorn
image_packages+=,nodejs,openjdk-17-jdk-headless,haproxy,memcached,php-cli,ruby,curl,netcat-openbsd,procps,ca-certificates,busybox-static

# blob LAYOUT TYPE moves standard input into the layout, and prints its descriptor.
blob() {
	local new=$1/blobs/sha256/new digest
	mkdir -p "${new%/*}"
	cat >"$new"
	digest=$(sha256sum <"$new" | cut -d ' ' -f 1)
	printf '{"mediaType": "application/vnd.oci.image.%s", "digest": "sha256:%s", "size": %s}' "$2" "$digest" "$(stat -c %s "$new")"
	mv "$new" "${new%/*}/$digest"
}

# layer LAYOUT FOLDER leaves it uncompressed, since gzip is slow under emulation.
layer() { tar --create --numeric-owner --directory "$2" . | blob "$1" layer.v1.tar; }

# image LAYOUT NAME LAYER CONFIG
image() {
	local layout=$1 name=$2 layer=$3 config manifest
	config=$(jq -n --argjson layer "$layer" --argjson config "$4" '{
		os: "linux", architecture: "amd64", rootfs: {type: "layers", diff_ids: [$layer.digest]},
		config: ($config | .Env += ["PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/lib/postgresql/15/bin"])
	}' | blob "$layout" config.v1+json)
	manifest=$(jq -n --argjson layer "$layer" --argjson config "$config" \
		'{schemaVersion: 2, mediaType: "application/vnd.oci.image.manifest.v1+json", config: $config, layers: [$layer]}' |
		blob "$layout" manifest.v1+json)
	jq --arg name "$name" '.annotations["org.opencontainers.image.ref.name"] = $name' <<<"$manifest" >>"$layout/manifests"
	jq --slurp '{schemaVersion: 2, manifests: .}' "$layout/manifests" >"$layout/index.json"
	echo '{"imageLayoutVersion": "1.0.0"}' >"$layout/oci-layout"
}

debian_root() {
	# The hooks' own shell expands $1, which is the new root.
	# shellcheck disable=SC2016
	mmdebstrap --quiet --variant=minbase --include="$image_packages" \
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
		--dpkgopt='path-exclude=/usr/lib/jvm/*/jmods/*' --dpkgopt='path-exclude=/usr/lib/postgresql/15/lib/bitcode/*' \
		--essential-hook='chroot "$1" sh -c "echo postgres:x:999: >>/etc/group; echo postgres:x:999:999::/var/lib/postgresql:/bin/bash >>/etc/passwd"' \
		--customize-hook="copy-in $here/Shop.java $here/configure.sh /opt" --customize-hook='chroot "$1" sh /opt/configure.sh >/dev/null' \
		bookworm "$1"
	# mmdebstrap empties /run after the hooks.
	install -d -o 999 -g 999 -m 3777 "$1/run/postgresql"
}

build_base() {
	local out=$1 debian busybox
	debian_root "$out/debian"
	debian=$(layer "$out" "$out/debian")
	image "$out" debian:12 "$debian" '{"Cmd": ["bash"]}'
	image "$out" nginx:1.22 "$debian" '{"Cmd": ["nginx", "-g", "daemon off;"], "StopSignal": "SIGQUIT"}'
	image "$out" redis:7.0 "$debian" '{"Cmd": ["redis-server", "--protected-mode", "no"], "WorkingDir": "/data"}'
	image "$out" postgres:15 "$debian" '{"Cmd": ["postgres"], "User": "999:999", "Env": ["PGDATA=/var/lib/postgresql/data"], "StopSignal": "SIGINT"}'
	image "$out" python:3.11 "$debian" '{"Cmd": ["python3"], "Env": ["PYTHONUNBUFFERED=1"]}'
	image "$out" node:18 "$debian" '{"Cmd": ["node"]}'
	image "$out" java:17 "$debian" '{"Cmd": ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", "/opt/app", "Shop"]}'

	mkdir -p "$out"/busybox/{bin,etc} && mkdir -m 1777 "$out/busybox/tmp"
	cp "$out/debian/bin/busybox" "$out/busybox/bin"
	chroot "$out/busybox" /bin/busybox --install /bin
	busybox=$(layer "$out" "$out/busybox")
	image "$out" busybox:1.35 "$busybox" '{"Cmd": ["sh"]}'
	image "$out" pause:1 "$busybox" '{"Entrypoint": ["sleep", "2000000000"], "User": "65535:65535"}'
	rm -rf "$out/debian" "$out/busybox"

	one_program "$out" coredns:1.8 "$TOOLS/lab-node/bin/coredns"
}

# one_program LAYOUT NAME PROGRAM
one_program() {
	install -D "$3" "$1/root/${3##*/}"
	mkdir -m 1777 "$1/root/tmp"
	image "$1" "$2" "$(layer "$1" "$1/root")" "{\"Entrypoint\": [\"/${3##*/}\"]}"
	rm -r "$1/root"
}

build_controller() {
	one_program "$1" "controllers/$controller:lab" "$TOOLS/bin/$controller"
	if [[ $controller == external-secrets ]]; then
		install -D -m 644 "$(go -C tools/controllers list -m -f '{{.Dir}}' github.com/external-secrets/external-secrets)/deploy/crds/bundle.yaml" \
			"$TOOLS/lab/crds/$controller/crds.yaml"
	fi
}

controller=${1:-}
if [[ -n $controller ]]; then
	build_once "$TOOLS/lab/images/$controller" build_controller "$0" "$TOOLS/bin/$controller"
else
	build_once "$TOOLS/lab/images/base" build_base "$here"/*
fi
