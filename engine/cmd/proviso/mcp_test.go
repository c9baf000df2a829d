package main

import (
	"os"
	"os/exec"
	"testing"
)

func TestMCPWithTheOfficialClient(t *testing.T) {
	t.Parallel()
	const client = "testdata/mcp-client"
	if _, err := os.Stat(client + "/node_modules"); err != nil {
		t.Skip("the client is not installed; make test-go installs it")
	}
	node := exec.CommandContext(t.Context(), "node", "--test", "client.test.js")
	node.Dir = client
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
