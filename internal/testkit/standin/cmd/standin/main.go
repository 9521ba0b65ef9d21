// Standin takes vLLM's command line and serves the stand-in engine, so that tests
// can put it in a container. Build it with CGO_ENABLED=0.
//
// It reads VLLM_API_KEY, and:
//
//	STANDIN_MODE         a fault or oddity
//	STANDIN_LATER_MODE   the mode of every run of its container but the first
//	STANDIN_BOOT         how long it boots before it listens
//	STANDIN_TOKEN_DELAY  how long a token takes
//	STANDIN_FIRST_TOKEN  how long the first one takes
//	STANDIN_LOG          text to print during the boot
//	STANDIN_EXIT         a code to exit with at the end of the boot
//	STANDIN_WAKE_ERROR   what it says in place of waking from sleep
//	STANDIN_WHEN         others of these, by a flag: "seed=1 STANDIN_EXIT=1; seed=2 STANDIN_MODE=frozen"
//
// SIGUSR1 freezes it: completions hang, and all else answers.
//
// GET /standin/args returns {"args": […], "env": {…}}, without the program's name.
// POST /standin/mode/NAME gives it another mode.
package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"club/internal/testkit/standin"
)

func main() {
	// Process 1 of a container gets no default signal handling.
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, os.Interrupt)
	failed := make(chan error)
	go func() { failed <- run() }()
	select {
	case <-stop:
	case err := <-failed:
		fmt.Fprintln(os.Stderr, "standin:", err)
		os.Exit(2)
	}
}

func run() error {
	options, err := parseOptions(os.Args[1:], os.Getenv)
	if err != nil {
		return err
	}
	// Only the first run can make this folder.
	if later := os.Getenv("STANDIN_LATER_MODE"); later != "" && os.Mkdir("/ran", 0o755) != nil {
		options.Mode = later
	}
	engine := &running{options: options}
	err = engine.become(options.Mode)
	if err == nil && options.sleeps {
		err = engine.sleepOnRequest()
	}
	if err != nil {
		return err
	}
	loadDriver()
	boot(options)
	listener, err := net.Listen("tcp", options.address) //nolint:noctx // lives as long as the process
	if err != nil {
		return err
	}
	fmt.Printf("(APIServer pid=1) INFO:     Starting vLLM server on http://%s\n", listener.Addr())
	fmt.Println("(APIServer pid=1) INFO:     Application startup complete.")
	engine.freezeOnSignal()
	return http.Serve(listener, engine.routes())
}

func boot(options options) {
	if options.log != "" {
		fmt.Println(options.log)
	}
	lines, start := standin.BootLog(options.Config, time.Now()), time.Now()
	for i, line := range lines {
		fmt.Println(line)
		time.Sleep(time.Until(start.Add(options.boot / time.Duration(len(lines)) * time.Duration(i+1))))
	}
	if options.exits {
		os.Exit(options.exitCode)
	}
}

func serveArgs(w http.ResponseWriter, _ *http.Request) {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"args": os.Args[1:], "env": env}) // the client may have gone
}
