# shellcheck shell=bash
# Shared by the scripts that install programs. The Makefile sets TOOLS and PATH.

kubernetes=1.34

have() { command -v "$1" >/dev/null; }

die() {
	echo "$*" >&2
	exit 1
}

get_helm() { from_conda helm kubernetes-helm=4.2 helm; }

get_control_plane() {
	local programs=(etcd kube-apiserver kube-controller-manager kube-scheduler kubectl)
	if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
		expose "$KUBEBUILDER_ASSETS" "${programs[@]}"
	fi
	from_conda kubernetes "kubernetes-server=$kubernetes kubernetes-client=$kubernetes etcd" "${programs[@]}"
}

# conda_install NAME PACKAGE... makes an environment of conda-forge packages in $TOOLS/NAME.
conda_install() {
	local prefix=$TOOLS/$1
	shift
	micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# expose DIR PROGRAM... links into $TOOLS/bin those of the programs that PATH lacks.
expose() {
	local dir=$1 program
	shift
	mkdir -p "$TOOLS/bin"
	for program; do
		if ! have "$program" && [[ -x $dir/$program ]]; then
			ln -sf "$dir/$program" "$TOOLS/bin/$program"
		fi
	done
}

# missing PROGRAM... prints those that PATH lacks.
missing() {
	local program
	for program; do
		have "$program" || printf '%s ' "$program"
	done
}

# What the user must do first. `instruct` prints it all at once.
to_do=()

instruct() {
	((${#to_do[@]} == 0)) || die "$(printf '%s\n' "Do this, and run make again:" "${to_do[@]/#/  - }")"
}

can_conda() {
	local step="Put micromamba on PATH (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html). It is one file, with which make gets Kubernetes' own programs."
	have micromamba && return
	[[ ${to_do[*]} == *"$step"* ]] || to_do+=("$step")
	return 1
}

# from_conda NAME 'PACKAGE...' PROGRAM... gets the packages, unless PATH has the programs.
from_conda() {
	local name=$1 packages
	read -ra packages <<<"$2"
	shift 2
	if [[ -n $(missing "$@") ]] && can_conda; then
		conda_install "$name" "${packages[@]}"
		expose "$TOOLS/$name/bin" "$@"
	fi
}

# from_debian PACKAGE=PROGRAM[,OTHER_NAME]... installs each package whose program PATH lacks, and starts no service.
from_debian() {
	local wanted names packages=()
	for wanted; do
		IFS=, read -ra names <<<"${wanted#*=}"
		[[ -n $(command -v "${names[@]}") ]] || [[ " ${packages[*]} " == *" ${wanted%%=*} "* ]] || packages+=("${wanted%%=*}")
	done
	if ((${#packages[@]} == 0)); then
		return
	elif [[ $EUID == 0 ]] && have apt-get; then
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive RUNLEVEL=1 SYSTEMD_OFFLINE=1 apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
	else
		to_do+=("Install these, as on Debian with: sudo apt-get install --no-install-recommends ${packages[*]}")
	fi
}

# build_once FOLDER FUNCTION FILE... has the function fill the folder, unless it did so from files of the same content.
build_once() {
	local folder=$1 function=$2 inputs
	shift 2
	inputs=$(cat "$@" | cksum)
	if [[ -f $folder/inputs.sum && $(<"$folder/inputs.sum") == "$inputs" ]]; then
		return
	fi
	echo "Building $folder"
	rm -rf --one-file-system "$folder"
	mkdir -p "$folder"
	"$function" "$folder"
	echo "$inputs" >"$folder/inputs.sum"
}
