services:
  solr:
    image: solr:9.10.1
    command: ["solr-precreate", "windows", "/configsets/windows"]
    ports:
      - "127.0.0.1:8983:8983"
    volumes:
      - ./solr/configsets/windows:/configsets/windows:ro
      - solr-data:/var/solr
    healthcheck:
      test: ["CMD", "wget", "-qO", "/dev/null", "http://127.0.0.1:8983/solr/windows/select?q=*:*&rows=0"]
      interval: 3s
      timeout: 5s
      retries: 40
    restart: unless-stopped

volumes:
  solr-data:
