#!/usr/bin/env bats
# The Spark recipe, in local mode on loopback. Run by `make check-spark`.

load ../../support/helpers

SAMPLES=$SOURCE/samples

spark_readers() {
    PATH=$SPARK_ENV/bin:$PATH JAVA_HOME=$SPARK_ENV/lib/jvm SPARK_LOCAL_IP=127.0.0.1 \
        SPARK_LOCAL_HOSTNAME=localhost spark-submit --master 'local[2]' \
        --conf spark.ui.enabled=false --conf spark.log.level=WARN \
        --conf spark.local.dir="$BATS_TEST_TMPDIR" "$SAMPLES/spark-readers.py" "$@"
}

@test "Spark gives the sketches of a single run" {
    mkdir logs
    split -n l/4 "$SAMPLES/access.log" logs/
    gzip logs/aa
    touch logs/empty
    spark_readers "spark's \$(days)" logs

    pfcli add --log --by day 'single/{}.hyll' "$SAMPLES/access.log"
    diff -r single "spark's \$(days)"
}

@test "a failed mapper fails the Spark job, and nothing is stored" {
    printf 'not\0a log\n' >binary.log
    run ! spark_readers days "$SAMPLES/access.log" binary.log
    [[ $output == *'pfcli: standard input'* ]]
    [[ ! -e days ]]
}
