package switcher

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"

	"club/internal/launch"
	"club/internal/remedy"
)

// Front stands between clients and a slot, and is told by any club command,
// from any shell, when to keep requests back.
type Front interface {
	// Hold keeps new requests back until the matching Release.
	Hold()
	// AwaitDrained returns once no request is in flight.
	AwaitDrained(ctx context.Context)
	Release(ctx context.Context)
}

// A hold lasts as long as its connection, so a command that dies releases it.
// The front answers each notice with a line once it has acted on it.
const (
	noticeDrain   = "drain"
	noticeRelease = "release"
	// frontPatience is what a front gets to answer. A stuck one never stops a switch.
	frontPatience = 5 * time.Second
)

func frontAddress(daemonID string, slot launch.Slot) string {
	return lockAddress(daemonID + "/front/" + string(slot))
}

// Attach makes front the slot's, until ctx ends.
func (s *Switcher) Attach(ctx context.Context, front Front) error {
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return err
	}
	s.daemonID = info.ID
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", frontAddress(info.ID, s.Slot))
	if errors.Is(err, syscall.EADDRINUSE) {
		return remedy.Attach(errors.New("another club serve is in front of this slot"), "use that one, or stop it first")
	} else if err != nil {
		return fmt.Errorf("listen for switches: %w", err)
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for {
			if conn, err := listener.Accept(); err == nil {
				go heed(ctx, conn, front)
			} else if ctx.Err() != nil {
				return
			} else {
				time.Sleep(50 * time.Millisecond) // out of file descriptors, for now
			}
		}
	}()
	return nil
}

func heed(ctx context.Context, conn net.Conn, front Front) {
	defer conn.Close()
	front.Hold()
	defer front.Release(ctx)
	held, cancel := context.WithCancel(ctx)
	defer cancel()
	fmt.Fprintln(conn, "held")
	for notices := bufio.NewScanner(conn); notices.Scan() && notices.Text() != noticeRelease; {
		go func() {
			if front.AwaitDrained(held); held.Err() == nil {
				fmt.Fprintln(conn, "drained")
			}
		}()
	}
}

// hold is a command's connection to a front. Without a front it is nil, and does nothing.
type hold struct {
	conn    net.Conn
	answers *bufio.Reader
}

func holdFront(ctx context.Context, daemonID string, slot launch.Slot) *hold {
	conn, err := (&net.Dialer{Timeout: frontPatience}).DialContext(ctx, "unix", frontAddress(daemonID, slot))
	if err != nil {
		return nil
	}
	h := &hold{conn, bufio.NewReader(conn)}
	_ = conn.SetDeadline(time.Now().Add(frontPatience))
	_, _ = h.answers.ReadString('\n') // answered or not, the switch goes on
	return h
}

// drain waits for the requests that the front has let through, which the engine
// may not have counted yet.
func (h *hold) drain(ctx context.Context) {
	if h == nil {
		return
	}
	_ = h.conn.SetDeadline(time.Time{})
	defer context.AfterFunc(ctx, func() { _ = h.conn.SetDeadline(time.Now()) })()
	fmt.Fprintln(h.conn, noticeDrain)
	_, _ = h.answers.ReadString('\n')
}

// release returns once the front has let its waiting requests through, so that
// the next switch does not keep them waiting too.
func (h *hold) release() {
	if h == nil {
		return
	}
	defer h.conn.Close()
	_ = h.conn.SetDeadline(time.Now().Add(frontPatience))
	fmt.Fprintln(h.conn, noticeRelease)
	_, _ = h.answers.Discard(1 << 10) // until the front hangs up
}
