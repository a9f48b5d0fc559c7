<?xml version="1.0" encoding="UTF-8"?>
<!-- One document is one window of a video. The text lives in the library, not here. -->
<schema name="windows" version="1.7">
  <similarity class="solr.SchemaSimilarityFactory"/>

  <fieldType name="string" class="solr.StrField" stored="false"/>
  <fieldType name="float" class="solr.FloatPointField" indexed="false" stored="false"/>
  <fieldType name="long" class="solr.LongPointField" indexed="false" stored="false"/>
  <!-- gaoneng segments the text. No length norm: a busy window is a good sign. -->
  <fieldType name="terms" class="solr.TextField" stored="false" omitNorms="true" omitPositions="true">
    <analyzer>
      <tokenizer name="whitespace"/>
    </analyzer>
    <similarity class="solr.ClassicSimilarityFactory"/>
  </fieldType>
  <fieldType name="search_terms" class="solr.TextField" stored="false" omitNorms="true" omitPositions="true">
    <analyzer>
      <tokenizer name="whitespace"/>
    </analyzer>
    <similarity class="solr.BM25SimilarityFactory">
      <float name="k1">1.2</float>
      <float name="b">0</float>
    </similarity>
  </fieldType>

  <!-- video!version#window -->
  <field name="id" type="string" required="true"/>
  <uniqueKey>id</uniqueKey>
  <field name="library" type="string" docValues="false"/>
  <!-- video!version -->
  <field name="video" type="string"/>
  <!-- Keywords, in their order. -->
  <field name="text" type="terms"/>
  <!-- Words, characters and pairs of sounds: of the comments in the window's first step, and of its speech. -->
  <field name="comments" type="search_terms"/>
  <field name="speech" type="search_terms"/>
  <!-- 1 / sqrt(keywords), for the queries that do want a length norm. -->
  <field name="norm" type="float"/>
  <!-- SolrCloud orders updates by it. -->
  <field name="_version_" type="long"/>
</schema>
