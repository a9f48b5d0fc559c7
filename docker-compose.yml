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

  # RECORDINGS=... CLIPS=... docker compose --profile watch up -d page watcher
  page:
    <<: &beside-the-recorder
      build: {context: ., dockerfile: deploy/Dockerfile}
      profiles: [watch]
      user: ${OWNER:-1000:1000}
      init: true
      volumes:
        # Docker would make a missing folder, and as root.
        - type: bind
          source: ${RECORDINGS:-./recordings}
          target: /recordings
          read_only: true
          bind: {create_host_path: false}
        - type: bind
          source: ${CLIPS:-./clips}
          target: /clips
          bind: {create_host_path: false}
        - watch-state:/state
      restart: unless-stopped
    hostname: localhost # for the link that it prints
    command: ["serve", "--host", "0.0.0.0", "--watch", "/recordings", "--since", "${SINCE:-3d}"]
    ports:
      - "127.0.0.1:8233:8233"

  watcher:
    <<: *beside-the-recorder
    command: ["watch", "/recordings", "-o", "/clips", "--post", "--since", "${SINCE:-3d}"]

volumes:
  watch-state:
  solr-data:
  node1-data:
  node2-data:
