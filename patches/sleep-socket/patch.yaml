format: 1
why: >-
  vLLM's own way to sleep opens admin routes that take no API key, on the port that clients use. This
  offers sleep at level 1 and waking, and nothing else, on a Unix socket that only the container can
  reach. club adds it for --park.
versions: {from: 0.24.0}
newest: >-
  vLLM 0.35.0 still offers /sleep only with VLLM_SERVER_DEV_MODE. But there enable-sleep-mode itself opens
  routes under /checkpoint, which stop the serving and take no API key. This closes them. Later
  releases may open others, so it does not apply to them.
edits:
  - file: vllm/entrypoints/launcher.py
    versions: {to: 0.28.99}
    find: &anchor "    server_task = loop.create_task(server.serve("
    before: &socket |2+

          async def club_sleep_or_wake(reader, writer):
              """club: reads one word, and answers "ok" or what went wrong."""
              engine, answer = app.state.engine_client, "ok"
              try:
                  word = (await reader.readline()).strip()
                  if word == b"sleep":
                      await engine.sleep(1)
                  elif word != b"wake":
                      answer = "say sleep or wake"
                  elif await engine.is_sleeping():
                      await engine.wake_up()
              except Exception as error:
                  logger.exception("club: could not sleep or wake")
                  answer = str(error) or type(error).__name__
              writer.write(answer.encode())
              writer.close()

          try:
              app.state.club_socket = await asyncio.start_unix_server(
                  club_sleep_or_wake, "\0club-sleep"
              )
          except OSError as error:  # another API server of this engine has it
              logger.warning("club: no socket for sleep: %s", error)

  - file: vllm/entrypoints/launchers/launcher.py
    versions: &read {from: 0.29.0, to: 0.35.99}
    find: *anchor
    before: *socket
  - file: vllm/entrypoints/launchers/launcher.py
    versions: *read
    find: *anchor
    before: |2+
          # club: enable-sleep-mode may have opened these to every client.
          app.router.routes[:] = [
              route
              for route in app.routes
              if not getattr(route, "path", "").startswith("/checkpoint/")
          ]

