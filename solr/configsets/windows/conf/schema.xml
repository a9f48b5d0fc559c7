<?xml version="1.0" encoding="UTF-8"?>
<!-- One document is one window of a video's comments. The text lives in the library, not here. -->
<schema name="windows" version="1.7">
  <similarity class="solr.ClassicSimilarityFactory"/>

  <fieldType name="string" class="solr.StrField" stored="false"/>
  <fieldType name="float" class="solr.FloatPointField" indexed="false" stored="false"/>
  <fieldType name="long" class="solr.LongPointField" indexed="false" stored="false"/>
  <!-- gaoneng segments the text. No length norm: a busy window is a good sign. -->
  <fieldType name="terms" class="solr.TextField" stored="false" omitNorms="true" omitPositions="true">
    <analyzer>
      <tokenizer name="whitespace"/>
    </analyzer>
  </fieldType>

  <!-- video!version#window -->
  <field name="id" type="string" required="true"/>
  <uniqueKey>id</uniqueKey>
  <field name="library" type="string" docValues="false"/>
  <!-- video!version -->
  <field name="video" type="string"/>
  <!-- Keywords, in their order. -->
  <field name="text" type="terms"/>
  <!-- Neighbouring characters, so that a search does not depend on how a phrase was segmented. -->
  <field name="pairs" type="terms"/>
  <!-- 1 / sqrt(keywords), for the queries that do want a length norm. -->
  <field name="norm" type="float"/>
  <!-- SolrCloud orders updates by it. -->
  <field name="_version_" type="long"/>
</schema>
