//! Tells a pixel on a smoothed edge from a real change, after Vyšniauskas (2009).

use afteraction_capture::Image;

fn neighbours(image: &Image, index: usize) -> impl Iterator<Item = usize> + use<> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let (x, y) = (index % width, index / width);
    let columns = x.saturating_sub(1)..(x + 2).min(width);
    (y.saturating_sub(1)..(y + 2).min(height))
        .flat_map(move |y| columns.clone().map(move |x| y * width + x))
        .filter(move |&other| other != index)
}

fn is_in_flat_area(image: &Image, index: usize) -> bool {
    let pixels = image.pixels();
    neighbours(image, index).filter(|&other| pixels[other][..3] == pixels[index][..3]).count() >= 3
}

/// Whether it lies on a slope between a darker and a brighter neighbour, one of which is flat in both images.
fn is_on_slope(image: &Image, other: &Image, index: usize) -> bool {
    let brightness = |index: usize| {
        let [r, g, b, _] = image.pixels()[index].map(u32::from);
        299 * r + 587 * g + 114 * b
    };
    let own = (brightness(index), index);
    let (mut darkest, mut brightest, mut alike) = (own, own, 0);
    for neighbour in neighbours(image, index).map(|index| (brightness(index), index)) {
        alike += usize::from(neighbour.0 == own.0);
        darkest = if neighbour.0 < darkest.0 { neighbour } else { darkest };
        brightest = if neighbour.0 > brightest.0 { neighbour } else { brightest };
    }
    let is_flat = |index| is_in_flat_area(image, index) && is_in_flat_area(other, index);
    alike <= 2 && darkest != own && brightest != own && (is_flat(darkest.1) || is_flat(brightest.1))
}

pub(super) fn is_antialiased(reference: &Image, actual: &Image, index: usize) -> bool {
    is_on_slope(reference, actual, index) || is_on_slope(actual, reference, index)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Black on the left and white on the right, with one column between them.
    fn edge(between: u8) -> Image {
        let grey = |x: u32| [0, between, 255][(x.cmp(&3) as i8 + 1) as usize];
        Image::from_fn(7, 7, |x, _| [grey(x), grey(x), grey(x), 255]).unwrap()
    }

    #[test]
    fn another_grey_on_an_edge_is_smoothing_and_a_speck_is_not() {
        assert!(is_antialiased(&edge(100), &edge(160), 3 * 7 + 3));
        let flat =
            |speck| Image::from_fn(7, 7, |x, y| if (x, y) == (3, 3) { [speck; 4] } else { [0; 4] }).unwrap();
        assert!(!is_antialiased(&flat(0), &flat(200), 3 * 7 + 3));
    }
}
