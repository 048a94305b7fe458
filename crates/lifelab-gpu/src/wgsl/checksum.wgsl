// Adds the checksum of the first `a` words of a buffer to the proof, a word to a thread.

@group(0) @binding(1) var<storage, read> words: array<u32>;
var<workgroup> subtotal: atomic<u32>;

fn work(place: Place) {
    let number = thread_number(place);
    if number < task.a {
        let mixed = words[number] * (2u * number + 1u);
        atomicAdd(&subtotal, mixed ^ (mixed >> 15u));
    }
    workgroupBarrier();
    if place.thread == 0u {
        atomicAdd(&proof.checksum, atomicLoad(&subtotal));
    }
}
