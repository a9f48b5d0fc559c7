"""Solr as the engine: one core, or a SolrCloud collection."""

from gaoneng.engine.solr.engine import SolrEngine

__all__ = ["SolrEngine"]
