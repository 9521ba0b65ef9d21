package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"club/internal/testkit/standin"
)

// running is the engine, with all that can be done to it once it has booted.
type running struct {
	options
	engine         atomic.Value
	frozen, asleep atomic.Bool
}

func (e *running) become(mode string) error {
	config := e.Config
	config.Mode = mode
	engine, err := standin.New(config)
	if err == nil {
		e.engine.Store(engine)
	}
	return err
}

func (e *running) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", e.serveEngine)
	mux.HandleFunc("GET /standin/args", serveArgs)
	mux.HandleFunc("POST /standin/mode/{name}", func(w http.ResponseWriter, r *http.Request) {
		if err := e.become(r.PathValue("name")); err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
		}
	})
	if os.Getenv("VLLM_SERVER_DEV_MODE") == "1" {
		mux.HandleFunc("POST /sleep", func(http.ResponseWriter, *http.Request) { e.asleep.Store(true) })
		mux.HandleFunc("GET /is_sleeping", func(w http.ResponseWriter, _ *http.Request) {
			_ = json.NewEncoder(w).Encode(map[string]bool{"is_sleeping": e.asleep.Load()}) // the client may have gone
		})
	}
	return mux
}

// offTheCard is the file that exists while the stand-in for the driver has locked this process.
const offTheCard = "/cuda-state"

func (e *running) serveEngine(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		_, unlocked := os.Stat(offTheCard)
		if e.frozen.Load() || e.asleep.Load() || unlocked == nil {
			<-r.Context().Done()
			return
		}
	}
	e.engine.Load().(http.Handler).ServeHTTP(w, r)
}

func (e *running) freezeOnSignal() {
	freeze := make(chan os.Signal, 1)
	signal.Notify(freeze, syscall.SIGUSR1)
	go func() {
		<-freeze
		e.frozen.Store(true)
		fmt.Println("standin: frozen")
	}()
}

// sleepOnRequest plays the patch sleep-socket.
func (e *running) sleepOnRequest() error {
	listener, err := net.Listen("unix", "@club-sleep") //nolint:noctx // lives as long as the process
	if err != nil {
		return err
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			var word string
			_, _ = fmt.Fscanln(conn, &word) // no word wakes it
			answer := "ok"
			if word == "wake" && e.wakeError != "" {
				answer = e.wakeError
			} else {
				e.asleep.Store(word == "sleep")
			}
			fmt.Println("standin:", word)
			fmt.Fprint(conn, answer)
			conn.Close()
		}
	}()
	return nil
}

// loadDriver maps the driver's library, if the image has one, as a process that uses CUDA does.
func loadDriver() {
	if library, err := os.Open("/lib/libcuda.so.1"); err == nil {
		defer library.Close()
		_, _ = syscall.Mmap(int(library.Fd()), 0, 1, syscall.PROT_READ, syscall.MAP_PRIVATE) // the test would notice
	}
}
