function show(pixels)
% Fills the current axes with pixels, which are four bytes each, row by row. There are none if they went to a file.

if ~isempty(pixels)
    image(permute(pixels(1:3, :, :), [3 2 1]));
    axis image off
    drawnow
end
end
