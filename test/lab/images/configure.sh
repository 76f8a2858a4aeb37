#!/bin/sh
# Runs inside the new Debian root, and sets its programs up as their usual images do.
set -eu

mkdir /opt/app /data
javac -d /opt/app /opt/Shop.java

rm /etc/nginx/sites-enabled/default
sed -i 's/^worker_processes .*/worker_processes 1;/' /etc/nginx/nginx.conf
echo 'server { listen 80; root /usr/share/nginx/html; }' >/etc/nginx/conf.d/default.conf
ln -sf /dev/stdout /var/log/nginx/access.log
ln -sf /dev/stderr /var/log/nginx/error.log

bin=/usr/lib/postgresql/15/bin
data=/var/lib/postgresql/data
as_postgres() { setpriv --reuid 999 --regid 999 --clear-groups "$@"; }
rm -rf /var/lib/postgresql/15
as_postgres $bin/initdb --no-sync --wal-segsize 1 --no-locale --encoding UTF8 --auth-local trust --auth-host scram-sha-256 $data
printf '%s\n' "listen_addresses = '*'" "fsync = off" "shared_buffers = 16MB" "jit = off" "autovacuum = off" >>$data/postgresql.conf
echo 'host all all all scram-sha-256' >>$data/pg_hba.conf
printf '%s\n' "CREATE USER app PASSWORD 'app-password-1'" 'CREATE DATABASE app OWNER app' | as_postgres $bin/postgres --single -D $data postgres 2>&1

# Every file costs time when a node unpacks the image.
rm -rf /opt/Shop.java /opt/configure.sh /usr/share/man /usr/include /usr/share/perl /usr/share/perl5 /usr/lib/*/perl /usr/lib/*/libLLVM* /usr/lib/*/libz3*
