
// The entry point of a shader that has `work` for each thread.
@compute @workgroup_size(THREADS)
fn main(place: Place) {
    work(place);
    finish(workgroup_number(place.group, place.groups), place.thread);
}
