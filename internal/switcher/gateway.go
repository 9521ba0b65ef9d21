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

// Gateway stands between clients and a slot, and is told by any club command,
// from any shell, when to keep requests back.
type Gateway interface {
	// Hold keeps new requests back until the matching Release.
	Hold()
	// AwaitDrained returns once no request is in flight.
	AwaitDrained(ctx context.Context)
	Release(ctx context.Context)
}

// A hold lasts as long as its connection, so a command that dies releases it.
// The gateway answers each notice with a line once it has acted on it.
const (
	noticeDrain   = "drain"
	noticeRelease = "release"
	// gatewayTimeout is what a gateway gets to answer. A stuck one never stops a switch.
	gatewayTimeout = 5 * time.Second
)

func gatewayAddress(daemonID string, slot launch.Slot) string {
	return lockAddress(daemonID + "/front/" + string(slot))
}

// Attach makes gateway the slot's, until ctx ends.
func (s *Switcher) Attach(ctx context.Context, gateway Gateway) error {
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return err
	}
	s.daemonID = info.ID
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", gatewayAddress(info.ID, s.Slot))
	if errors.Is(err, syscall.EADDRINUSE) {
		err = errors.New("another club serve is in front of this slot")
		return remedy.Attach(err, "use that one, or stop it first")
	}
	if err != nil {
		return fmt.Errorf("listen for switches: %w", err)
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go acceptHolds(ctx, listener, gateway)
	return nil
}

func acceptHolds(ctx context.Context, listener net.Listener, gateway Gateway) {
	for ctx.Err() == nil {
		conn, err := listener.Accept()
		if err == nil {
			go serveHold(ctx, conn, gateway)
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(50 * time.Millisecond): // out of file descriptors, for now
		}
	}
}

func serveHold(ctx context.Context, conn net.Conn, gateway Gateway) {
	defer conn.Close()
	gateway.Hold()
	defer gateway.Release(ctx)
	held, cancel := context.WithCancel(ctx)
	defer cancel()
	fmt.Fprintln(conn, "held")
	notices := bufio.NewScanner(conn)
	for notices.Scan() && notices.Text() != noticeRelease {
		go func() {
			gateway.AwaitDrained(held)
			if held.Err() == nil {
				fmt.Fprintln(conn, "drained")
			}
		}()
	}
}

// hold is a command's connection to a gateway. Without a gateway it is nil, and does nothing.
type hold struct {
	conn    net.Conn
	answers *bufio.Reader
}

func holdGateway(ctx context.Context, daemonID string, slot launch.Slot) *hold {
	conn, err := (&net.Dialer{Timeout: gatewayTimeout}).DialContext(ctx, "unix", gatewayAddress(daemonID, slot))
	if err != nil {
		return nil
	}
	h := &hold{conn, bufio.NewReader(conn)}
	_ = conn.SetDeadline(time.Now().Add(gatewayTimeout))
	_, _ = h.answers.ReadString('\n') // answered or not, the switch goes on
	return h
}

// drain waits for the requests that the gateway has let through, which the engine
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

// release returns once the gateway has let its waiting requests through, so that
// the next switch does not keep them waiting too.
func (h *hold) release() {
	if h == nil {
		return
	}
	defer h.conn.Close()
	_ = h.conn.SetDeadline(time.Now().Add(gatewayTimeout))
	fmt.Fprintln(h.conn, noticeRelease)
	_, _ = h.answers.Discard(1 << 10) // until the gateway hangs up
}
