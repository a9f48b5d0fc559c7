# Start Solr in its image, with the core `windows` made from the configset "$1" or brought up to it.
# It starts as root, as only root can read a checkout made under umask 077, and Solr runs as the
# volume's owner.
set -eu
configset=$1/conf
core=$SOLR_HOME/windows
volume=$(dirname "$SOLR_HOME")

# Lucene can add a field to an index but not change one. gaoneng indexes again whatever is missing.
if [ -f "$core/conf/schema.xml" ] && grep -qvxFf "$configset/schema.xml" "$core/conf/schema.xml"; then
    echo "The schema has changed, so the index starts empty"
    rm -rf "$core/data"
fi

mkdir -p "$core"
rm -rf "$core/conf"
cp -r --no-preserve=mode "$configset" "$core/conf"
touch "$core/core.properties"

owner=$(stat -c %u "$volume")
if [ "$owner" != "$(id -u)" ]; then
    chown -R "$owner" "$volume"
    exec gosu "$owner" solr-foreground
fi
exec solr-foreground
