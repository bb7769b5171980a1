% A Julia set: how long each point stays near zero
% while it is squared and shifted.
n = 300;
c = -0.79 + 0.17i;
x = linspace(-1.6, 1.6, n);
y = linspace(1.1, -1.1, round(0.7 * n))';
z = gpuArray(x + 1i * y);
count = zeros(size(z), 'gpuArray');

for k = 1:60
    inside = abs(z) <= 2;
    z(inside) = z(inside) .^ 2 + c;
    count = count + inside;
end

fprintf('%.1f%% never left.\n', 100 * mean(inside(:)));
shade = sqrt(gather(count));
imagesc(shade); axis image
