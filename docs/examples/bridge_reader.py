"""Reads a served ring with pyzmq alone: python bridge_reader.py HOST:PORT"""

import json
import struct
import sys
import time
import uuid
import zlib

import zmq

socket = zmq.Context().socket(zmq.DEALER)
socket.connect(f"tcp://{sys.argv[1]}")


def send(verb: str, **body: object) -> None:
    socket.send_multipart([f"ringside/1 {verb}".encode(), json.dumps(body).encode()])


send("describe")
while (reply := socket.recv_multipart())[0] != b"ringside/1 offer":
    time.sleep(0.1)
    send("describe")

send("subscribe", run=json.loads(reply[1])["run"], session=uuid.uuid4().hex, next=0)
following = 0
while (parts := socket.recv_multipart())[0] not in (b"ringside/1 end", b"ringside/1 refused"):
    if parts[0] == b"ringside/1 frame":
        sequence, frame_id = struct.unpack_from("<QQ", parts[1])
        (checksum,) = struct.unpack_from("<I", parts[1], 132)
        state = "intact" if zlib.crc32(parts[2]) == checksum else "corrupt"
        print(f"frame {frame_id}: {len(parts[2])} bytes, {state}")
        following = sequence + 1
    send("ack", next=following)
send("bye")
socket.context.destroy(linger=1000)
