//! iceoryx2's publish-subscribe behind a C interface, so that the loops which measure every other
//! transport measure this one too. Messages are loaned, written in place, and never discarded.

use std::ffi::{c_char, c_void, CStr};

use iceoryx2::port::{publisher::Publisher, subscriber::Subscriber};
use iceoryx2::prelude::*;
use iceoryx2::service::port_factory::publish_subscribe::PortFactory;

type Message = [u8; 100];
type Visit = extern "C" fn(context: *mut c_void, message: *mut u8);

/// A port, with what must outlive it.
pub struct End<Port> {
    port: Port,
    _service: PortFactory<ipc::Service, Message, ()>,
    _node: Node<ipc::Service>,
}
type Sender = End<Publisher<ipc::Service, Message, ()>>;
type Receiver = End<Subscriber<ipc::Service, Message, ()>>;

unsafe fn open<Port>(
    name: *const c_char,
    slots: usize,
    make: impl Fn(&PortFactory<ipc::Service, Message, ()>) -> Port,
) -> Box<End<Port>> {
    set_log_level(LogLevel::Error);
    let node = NodeBuilder::new().create::<ipc::Service>().unwrap();
    let service = node
        .service_builder(&CStr::from_ptr(name).to_str().unwrap().try_into().unwrap())
        .publish_subscribe::<Message>()
        .max_publishers(1)
        .max_subscribers(1)
        .history_size(0)
        .subscriber_max_buffer_size(slots)
        .enable_safe_overflow(false)
        .open_or_create()
        .unwrap();
    Box::new(End {
        port: make(&service),
        _service: service,
        _node: node,
    })
}

/// # Safety
/// `name` is a C string.
#[no_mangle]
pub unsafe extern "C" fn peer_open_sender(name: *const c_char, slots: usize) -> Box<Sender> {
    open(name, slots, |service| {
        service
            .publisher_builder()
            .backpressure_strategy(BackpressureStrategy::RetryUntilDelivered)
            .create()
            .unwrap()
    })
}

/// # Safety
/// `name` is a C string.
#[no_mangle]
pub unsafe extern "C" fn peer_open_receiver(name: *const c_char, slots: usize) -> Box<Receiver> {
    open(name, slots, |service| {
        service.subscriber_builder().create().unwrap()
    })
}

#[no_mangle]
pub extern "C" fn peer_send(sender: &Sender, fill: Visit, context: *mut c_void) {
    let mut sample = sender.port.loan_uninit().unwrap();
    fill(context, sample.payload_mut().as_mut_ptr().cast());
    unsafe { sample.assume_init() }.send().unwrap();
}

#[no_mangle]
pub extern "C" fn peer_receive(receiver: &Receiver, read: Visit, context: *mut c_void) {
    loop {
        if let Some(sample) = receiver.port.receive().unwrap() {
            return read(context, sample.payload().as_ptr().cast_mut());
        }
    }
}

#[no_mangle]
pub extern "C" fn peer_close_sender(_sender: Box<Sender>) {}

#[no_mangle]
pub extern "C" fn peer_close_receiver(_receiver: Box<Receiver>) {}
