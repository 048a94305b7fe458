//! PNG and PBM.

use lifelab_core::format::{Choice, ReadOptions};
use png::{BitDepth, ColorType};

use super::{drawn, error_of, read, read_with, text, write};

fn png(colour: ColorType, depth: BitDepth, width: u32, rows: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, rows.len() as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0]);
    }
    encoder.write_header().unwrap().write_image_data(&rows.concat()).unwrap();
    bytes
}

#[test]
fn black_is_live_in_every_kind_of_png() {
    for picture in [
        png(ColorType::Grayscale, BitDepth::One, 2, &[&[0b0100_0000], &[0b1100_0000]]),
        png(ColorType::Grayscale, BitDepth::Eight, 2, &[&[0, 255], &[250, 255]]),
        png(ColorType::Grayscale, BitDepth::Sixteen, 2, &[&[0, 0, 255, 255], &[255; 4]]),
        png(ColorType::Indexed, BitDepth::Eight, 2, &[&[1, 0], &[0, 0]]),
        png(ColorType::GrayscaleAlpha, BitDepth::Eight, 2, &[&[0, 255, 0, 0], &[255, 255, 99, 0]]),
        png(ColorType::Rgb, BitDepth::Eight, 2, &[&[0, 0, 0, 255, 255, 255], &[255; 6]]),
        png(ColorType::Rgba, BitDepth::Eight, 2, &[&[0, 0, 0, 255, 0, 0, 0, 0], &[255; 8]]),
        b"P4 2 2\n\xbf\x3f".to_vec(),
    ] {
        assert_eq!(text(&read(&picture), "csv"), "1,0\n0,0\n");
    }
}

#[test]
fn white_is_live_on_request() {
    let document = read("0,0,0,0,0\n".repeat(4) + "0,0,0,0,1\n");
    for format in ["png", "pbm"] {
        let negative =
            read_with(write(&document, format), &ReadOptions { invert: true, ..ReadOptions::default() });
        assert_eq!(negative.snapshot.pattern, drawn("11111/11111/11111/11111/1111."));
        assert_eq!(read(write(&negative, format)).warnings[0].choice, Some(Choice::Invert));
    }
}

#[test]
fn greys_and_colours_are_refused_by_pixel() {
    for picture in [
        png(ColorType::Grayscale, BitDepth::Eight, 2, &[&[0, 255], &[255, 128]]),
        png(ColorType::Grayscale, BitDepth::Eight, 2, &[&[0, 0], &[0, 1]]),
        png(ColorType::Rgb, BitDepth::Eight, 2, &[&[255; 6], &[0, 0, 0, 255, 255, 0]]),
    ] {
        assert!(error_of(picture).to_string().contains("(1, 1)"));
    }
}

#[test]
fn white_on_a_transparent_ground_is_not_taken_for_an_empty_picture() {
    let picture = png(ColorType::GrayscaleAlpha, BitDepth::Eight, 2, &[&[255, 255, 0, 0]]);
    assert_eq!(error_of(&picture).problem.choice(), Some(Choice::Invert));
    let inverted = read_with(picture, &ReadOptions { invert: true, ..ReadOptions::default() });
    assert_eq!(text(&inverted, "csv"), "1,0\n");
}
