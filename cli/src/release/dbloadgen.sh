#!/bin/sh
# Runs DbLoadgen. JAVA_HOME chooses the Java, and JAVA_OPTS gives it options such as -Xmx4g.
set -euf

self=$0
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in
    /*) self=$link ;;
    *) self=$(dirname "$self")/$link ;;
  esac
done
root=$(CDPATH='' cd -P -- "$(dirname "$self")" && pwd)

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null; then
  echo "DbLoadgen needs Java 25 or later. Install it, or set JAVA_HOME." >&2
  exit 1
fi

# In the C locale, Java would decode arguments and file names as ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) [ "$(uname)" != Linux ] || export LC_ALL=C.UTF-8 ;;
esac

terminal=false
if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then
  terminal=true
fi

# Nearly all garbage dies young, which the serial collector handles with the least work. Java refuses a second choice.
case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
  *-XX:+Use*GC*) collector= ;;
  *) collector=-XX:+UseSerialGC ;;
esac

# With less inlining, the optimizing compiler takes less CPU from the first seconds of a run, and its code is no slower.
inlining='-XX:FreqInlineSize=50 -XX:InlineSmallCode=500 -XX:MaxInlineLevel=5'

# Drivers and Kafka's compression may load native code. The option is given only then, since it slows the start.
drivers=${DBLOADGEN_DRIVERS:-$root/drivers} native_access=
for word in "$drivers"/*.jar "$@"; do
  case $word in
    --kafka | --kafka=* | *[!*].jar) native_access=--enable-native-access=ALL-UNNAMED ;;
  esac
done

# The PostgreSQL driver would look for this file in the account's home directory, and psql looks in $HOME.
if [ -z "${PGPASSFILE:-}" ] && [ -f "${HOME:-}/.pgpass" ]; then
  export PGPASSFILE="$HOME/.pgpass"
fi

# An ahead-of-time cache halves the start-up time. It is valid for one Java and one set of jars, whose listing gives its name.
# The first use builds it in the background, once its command has ended. Java ignores a cache that it cannot use, or whose checksum is wrong.
cache_option='' cache_dir=${DBLOADGEN_CACHE-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/dbloadgen}
case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
  *GC* | *AOT* | *Share* | *share* | *Compact* | *agent*) cache_dir= ;;
esac
# Java takes a colon for a separator of several files.
if [ -n "$cache_dir" ] && [ "${cache_dir#*:}" = "$cache_dir" ]; then
  # shellcheck disable=SC2012 # The listing is only hashed.
  cache=$cache_dir/$(TZ=UTC LC_ALL=C ls -lLi "$(command -v "$java")" "$root/lib" | cksum | tr ' ' -).aot
  if [ -s "$cache" ]; then
    cache_option=-XX:AOTCache=$cache
  elif mkdir -p "$cache_dir" 2>/dev/null; then
    (
      while kill -0 $$; do sleep 1; done
      # A lock that a killed build left behind expires, and so do the caches of other versions.
      find "$cache_dir" \( -name '*.lock' -mmin +60 -o -name '*.aot' -mtime +7 \) -prune -exec rm -r {} +
      # Recorded profiles would start the optimizing compiler at once, which slows a short command.
      mkdir "$cache.lock" && cd "$cache.lock" &&
        nice -n 19 "$java" $collector -XX:AOTCacheOutput=new -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
          -cp "$root/lib/*" dbloadgen.cli.CacheTrainer &&
        mv new "$cache" && rm -r "$cache.lock"
    ) </dev/null >/dev/null 2>&1 &
  fi
fi

# shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
exec "$java" $collector $inlining $native_access ${cache_option:+"$cache_option" -XX:+VerifySharedSpaces -Xlog:aot*=off,cds*=off} -Ddbloadgen.terminal=$terminal ${JAVA_OPTS:-} \
  -cp "$root/lib/*:$drivers/*" dbloadgen.cli.Launcher "$@"
