services:
  solr:
    image: solr:9.10.1
    user: root # start.sh runs Solr itself as the image's own user
    command: ["bash", "/start.sh", "/configsets/windows"]
    ports:
      - "127.0.0.1:8983:8983"
    volumes:
      - ./solr/start.sh:/start.sh:ro
      - ./solr/configsets/windows:/configsets/windows:ro
      - solr-data:/var/solr
    healthcheck:
      test: ["CMD", "wget", "-qO", "/dev/null", "http://127.0.0.1:8983/solr/windows/select?q=*:*&rows=0"]
      interval: 3s
      timeout: 5s
      retries: 40
    restart: unless-stopped

  # docker compose --profile cloud up -d: two SolrCloud nodes, the first of which runs ZooKeeper.
  node1:
    image: solr:9.10.1
    profiles: [cloud]
    command: ["solr-foreground", "-c"]
    environment:
      SOLR_HOST: node1
      SOLR_ZK_EMBEDDED_HOST: 0.0.0.0 # for node2; its port is not published
    ports:
      - "127.0.0.1:8984:8983"
    volumes:
      - node1-data:/var/solr
    healthcheck: &in-cluster
      test: ["CMD", "wget", "-qO", "/dev/null", "http://127.0.0.1:8983/solr/admin/info/health"]
      interval: 3s
      timeout: 5s
      retries: 40
    restart: unless-stopped

  node2:
    image: solr:9.10.1
    profiles: [cloud]
    command: ["solr-foreground", "-z", "node1:9983"]
    environment:
      SOLR_HOST: node2
    ports:
      - "127.0.0.1:8985:8983"
    volumes:
      - node2-data:/var/solr
    depends_on:
      node1:
        condition: service_healthy
    healthcheck: *in-cluster
    restart: unless-stopped

volumes:
  solr-data:
  node1-data:
  node2-data:
