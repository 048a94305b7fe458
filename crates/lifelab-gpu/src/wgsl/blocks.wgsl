// What the shaders that move blocks share. `blocks` holds the `b` rows of the band from row `a`, as 64×64
// blocks row by row, each of them plane by plane.

@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> blocks: array<u32>;

fn blocks_across() -> u32 {
    return (task.width + 63u) / 64u;
}
