"""Search engines: one small interface, served by Solr or by the embedded index."""
