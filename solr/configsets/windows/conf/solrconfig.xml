<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>

  <indexConfig>
    <!-- Deleted windows count towards IDF, so a commit that expunges them must take them all. -->
    <mergePolicyFactory class="org.apache.solr.index.TieredMergePolicyFactory">
      <double name="forceMergeDeletesPctAllowed">0</double>
    </mergePolicyFactory>
  </indexConfig>

  <query>
    <filterCache size="64"/>
  </query>

  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="echoParams">none</str>
    </lst>
  </requestHandler>
</config>
