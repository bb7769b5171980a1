% The edges in a photo: blur it, take Sobel's slopes, and keep the steep ones.
% The photo is made here: a ball and two blocks under the sun, with film grain.
rows = 600;
cols = 800;
[x, y] = meshgrid(single(1:cols), single(1:rows));
ground = y > 390.5;
light = 215 - 0.15 * y - 65 * ground;
light(hypot(x - 650.5, y - 110.5) < 55.2) = 250;
light(hypot((x - 270.5) / 3, y - 490.5) < 40.2) = 45;           % the ball's shadow
light(abs(x - 560) < 70.5 & abs(y - 380) < 90.5) = 215;
light(abs(x - 660) < 50.5 & abs(y - 450) < 55.5) = 30;
ball = hypot(x - 300.5, y - 370.5) < 120.2;
shine = 20 + 220 * exp(-((x - 345) .^ 2 + (y - 320) .^ 2) / 5000);
light(ball) = shine(ball);
photo = gpuArray(light + 6 * randn(rows, cols, 'single'));

bell = exp(-(-3:3) .^ 2 / 5);
bell = bell / sum(bell);
smooth = conv2(bell, bell, photo, 'valid');

sobel = [1 0 -1; 2 0 -2; 1 0 -1];
slope = hypot(conv2(smooth, sobel, 'valid'), conv2(smooth, sobel', 'valid'));
edges = gather(1 - exp(-(slope / 50) .^ 2));
imagesc(edges); axis image
