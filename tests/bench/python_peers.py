"""The peers of python_speed.py. Each yields `count` copies of an image from another process."""

import ctypes
import multiprocessing
import os
import tempfile

import numpy as np


def in_new_process(send, *arguments):
    process = multiprocessing.get_context("spawn").Process(target=send, args=arguments, daemon=True)
    process.start()
    return process


def send_zeromq(address, image, slots, count):
    import zmq

    with zmq.Context() as context, context.socket(zmq.PUSH) as socket:
        socket.sndhwm = slots // 2
        socket.connect(address)
        for _ in range(count):
            socket.send(image, copy=False)


def from_zeromq(image, slots, count):
    import zmq

    with tempfile.TemporaryDirectory() as folder, zmq.Context() as context:
        with context.socket(zmq.PULL) as socket:
            socket.rcvhwm = slots // 2
            socket.bind(f"ipc://{folder}/socket")
            sender = in_new_process(send_zeromq, f"ipc://{folder}/socket", image, slots, count)
            for _ in range(count):
                yield np.frombuffer(socket.recv(copy=False), image.dtype)
        sender.join()


def iceoryx2_service(name, slots):
    import iceoryx2

    iceoryx2.set_log_level(iceoryx2.LogLevel.Error)
    node = iceoryx2.NodeBuilder.new().create(iceoryx2.ServiceType.Ipc)
    builder = node.service_builder(iceoryx2.ServiceName.new(name))
    builder = builder.publish_subscribe(iceoryx2.Slice[ctypes.c_uint8]).max_subscribers(1)
    builder = builder.subscriber_max_buffer_size(slots).enable_safe_overflow(False)
    return node, builder.open_or_create()


def send_iceoryx2(name, image, slots, count, meet):
    import iceoryx2

    _node, service = iceoryx2_service(name, slots)
    builder = service.publisher_builder().initial_max_slice_len(image.nbytes)
    publisher = builder.backpressure_strategy(
        iceoryx2.BackpressureStrategy.RetryUntilDelivered
    ).create()
    for number in range(count):
        sample = publisher.loan_slice_uninit(image.nbytes)
        ctypes.memmove(sample.payload_ptr, image.ctypes.data, image.nbytes)
        sample.assume_init().send()
        if number == 0:
            meet.wait()  # It waits for room only once the subscriber has connected.
    meet.wait()


def from_iceoryx2(image, slots, count):
    name, meet = f"ringside-bench-{os.getpid()}", multiprocessing.get_context("spawn").Barrier(2)
    _node, service = iceoryx2_service(name, slots)
    subscriber = service.subscriber_builder().buffer_size(slots).create()
    sender = in_new_process(send_iceoryx2, name, image, slots, count, meet)
    payload = ctypes.c_uint8 * image.nbytes
    for number in range(count):
        while (sample := subscriber.receive()) is None:
            pass
        if number == 0:
            meet.wait()
        yield np.frombuffer(payload.from_address(sample.payload_ptr), image.dtype)
        sample.delete()
    meet.wait()
    sender.join()
