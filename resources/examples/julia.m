% A Julia set: how long each point stays near zero while it is squared and shifted.
n = 300;
c = -0.79 + 0.17i;
[x, y] = meshgrid(linspace(-1.6, 1.6, n), linspace(-1.05, 1.05, 0.65 * n));
z = gpuArray(complex(x, y));
count = zeros(size(z), 'gpuArray');

for k = 1:60
    inside = abs(z) <= 2;
    z = inside .* z .^ 2 + inside * c + ~inside .* z;
    count = count + inside;
end

fprintf('%.1f%% of the points never left.\n', 100 * mean(inside(:)));
shade = sqrt(gather(count));
imagesc(shade); axis image
