#!/usr/bin/env bash
# Usage: scripts/kube-apiserver.sh
# Prints the folder that holds kube-apiserver and etcd, installing them from conda-forge if need be.

source "$(dirname "$0")/lib.sh"

(($# == 0)) || die "unexpected argument $1" "Usage: scripts/kube-apiserver.sh"
conda_env kubernetes kubernetes-server=1.34.3 etcd
printf '%s\n' "$tools/kubernetes/bin"
