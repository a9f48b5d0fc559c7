"""What `gaoneng serve` does, without the HTTP: the queue, its workers, and reviewing."""
