kind: agent
name: assistant
description: Chats, reads attachments, and remembers each user.
instructions: |
  Help with whatever you are asked, briefly and plainly. The time is {{now}}.
  When the user tells you a lasting fact or preference, remember it.
memory: {tools: true} # for runs that name a user, as in: beadle chat assistant --user me
follow_ups: true
