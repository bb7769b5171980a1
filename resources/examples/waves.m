% Ripples pass through two slits and interfere:
% the wave equation, stepped by leapfrog.
n = 128;
steps = 170;
[x, y] = meshgrid(single(linspace(0, 1, n)));

slits = abs(abs(y - 0.5) - 0.09) < 0.025;
water = single(abs(x - 0.25) > 0.006 | slits);
beach = 1 - 0.2 * exp(-min(min(x, 1 - x), min(y, 1 - y)) / 0.015);
paddle = exp(-((x - 0.2) / 0.01) .^ 2) .* (abs(y - 0.5) < 0.2);

u = zeros(n, 'single', 'gpuArray');
v = u;
in = 2:n-1;
for k = 1:steps
    around = u(in-1, in) + u(in+1, in) + u(in, in-1) + u(in, in+1);
    v(in, in) = v(in, in) + 0.4 * (around - 4 * u(in, in));
    v = (v + 0.05 * sin(0.5 * k) * paddle) .* beach;
    u = (u + v) .* water;
end

height = tanh(8 * gather(u));
imagesc(height); axis image
