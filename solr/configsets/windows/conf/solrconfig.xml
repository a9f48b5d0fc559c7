<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>

  <indexConfig>
    <!-- Less is then left to write at the commit, on one core. -->
    <ramBufferSizeMB>32</ramBufferSizeMB>
    <!-- Deleted windows count towards IDF, so a commit that expunges them must take them all. -->
    <mergePolicyFactory class="org.apache.solr.index.TieredMergePolicyFactory">
      <double name="forceMergeDeletesPctAllowed">0</double>
      <!-- That rewrites each segment that had one, so none may be large. -->
      <double name="maxMergedSegmentMB">128</double>
    </mergePolicyFactory>
  </indexConfig>

  <updateHandler>
    <!-- A replica catches up from the log. -->
    <updateLog/>
    <!-- Keeps the log short, and a long run's work if it is stopped. -->
    <autoCommit>
      <maxTime>30000</maxTime>
    </autoCommit>
  </updateHandler>

  <!-- IDF from all shards together, so that a collection ranks as one core does. -->
  <statsCache class="org.apache.solr.search.stats.ExactStatsCache"/>

  <query>
    <filterCache size="64"/>
  </query>

  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="echoParams">none</str>
    </lst>
  </requestHandler>
</config>
